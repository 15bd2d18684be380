//! Drives a headless Chromium through WebDriver. The benchmarks use it too.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A WebDriver session. Dropping it ends the browser and its driver.
pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    /// The URL that WebDriver commands are appended to.
    session_url: String,
    _home: TempDir,
}

impl Browser {
    /// Starts a browser, or returns a description of what this machine lacks.
    pub fn start() -> Result<Self, String> {
        let find = |name| which::which(name).map_err(|_| name);
        // The shell is Chromium without its user interface, and starts much sooner.
        let chromium = find("chromium-headless-shell").or_else(|_| find("chromium"))?;
        let home = tempfile::tempdir().unwrap();
        let mut driver = Command::new(find("chromedriver")?)
            .arg("--port=0")
            .envs([("HOME", home.path()), ("TMPDIR", home.path())])
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let port = read_port(&mut driver);
        let settings = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        let mut browser = Self {
            driver,
            agent: settings.build().into(),
            session_url: format!(
                "http://127.0.0.1:{}/session",
                port.expect("chromedriver did not start")
            ),
            _home: home,
        };
        let capabilities = json!({
            "goog:chromeOptions": {"binary": chromium, "args": chromium_flags()},
            "goog:loggingPrefs": {"browser": "ALL"},
        });
        // In a container, Chromium may be unable to make its own sandbox.
        let request = json!({"capabilities": {"alwaysMatch": capabilities}});
        let session = browser
            .try_send("", &request)
            .map_err(|error| format!("a chromium that starts ({error})"))?;
        browser.session_url += &format!("/{}", session["sessionId"].as_str().unwrap());
        Ok(browser)
    }

    /// Sends a WebDriver command, which must succeed, and returns its value.
    #[track_caller]
    pub fn send(&self, command: &str, parameters: Value) -> Value {
        match self.try_send(command, &parameters) {
            Ok(value) => value,
            Err(error) => panic!("{parameters}: {error}"),
        }
    }

    fn try_send(&self, command: &str, parameters: &Value) -> Result<Value, String> {
        let request = self.agent.post(format!("{}{command}", self.session_url));
        let mut response = request.send(parameters.to_string()).unwrap();
        let body = response.body_mut().read_to_string().unwrap();
        let value = serde_json::from_str::<Value>(&body).unwrap()["value"].take();
        if response.status().is_success() {
            Ok(value)
        } else {
            Err(value["message"].to_string())
        }
    }

    /// Opens a file and waits until it has loaded. The path may end in a `#fragment`.
    pub fn open(&self, page: &Path) {
        for url in ["about:blank".into(), format!("file://{}", page.display())] {
            self.send("/url", json!({"url": url}));
        }
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.send("/execute/sync", json!({"script": script, "args": []}))
    }

    /// Asserts that a JavaScript expression soon equals `wanted`. Polling is needed because the
    /// page reacts to a change of address a moment later.
    #[track_caller]
    pub fn await_value(&self, expression: &str, wanted: Value) {
        let deadline = Instant::now() + Duration::from_secs(20);
        while Instant::now() < deadline {
            if self.evaluate(expression) == wanted {
                return;
            }
            thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.evaluate(expression), wanted, "{expression}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session_url).call();
        let _ = kill_process_group(Pid::from_child(&self.driver), Signal::KILL);
        let _ = self.driver.wait();
    }
}

/// Reads the port that chromedriver announces, and discards its later output so that it never
/// blocks on a full pipe.
fn read_port(driver: &mut Child) -> Option<String> {
    let mut driver_output = BufReader::new(driver.stdout.take().unwrap());
    let port = (&mut driver_output).lines().find_map(|line| {
        let line = line.unwrap();
        let (_, port) = line.split_once("successfully on port ")?;
        Some(port.trim_end_matches('.').to_owned())
    });
    thread::spawn(move || io::copy(&mut driver_output, &mut io::sink()));
    port
}

fn chromium_flags() -> Vec<&'static str> {
    let mut flags = vec![
        "--headless",
        "--window-size=1280,900",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--remote-debugging-pipe",
    ];
    flags.extend(geteuid().is_root().then_some("--no-sandbox"));
    flags
}
