//! Reads a package's limits, from `problem.yaml` and from DOMjudge's files.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::package::{DOMJUDGE_FILE, Package};
use crate::files::text;
use crate::model::{Inference, Limits, MIB, Problem};

const LIMITS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory output code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

impl Package<'_> {
    pub fn read_limits(&self, problem: &mut Problem) -> Result<()> {
        let limits = self.manifest.map("limits")?;
        problem.warnings.extend(limits.unknown_keys(LIMITS));
        let bytes = |key, unit: u64| {
            Ok::<_, anyhow::Error>(limits.amount(key, 1e6)?.map(|it| (it * unit as f64) as u64))
        };
        let seconds =
            |key| Ok::<_, anyhow::Error>(limits.amount(key, 3600.0)?.map(Duration::from_secs_f64));

        let stated = seconds("time_limit")?
            .map(Ok)
            .or_else(|| self.domjudge_time_limit().transpose())
            .transpose()?;
        let factor = match self.is_legacy {
            true => limits.amount("time_multiplier", 1000.0)?.unwrap_or(5.0),
            false => limits
                .map("time_multipliers")?
                .amount("ac_to_time_limit", 1000.0)?
                .unwrap_or(2.0),
        };
        let step = limits.amount("time_resolution", 3600.0)?.unwrap_or(1.0);
        problem.inferred_time = stated.is_none().then_some(Inference { factor, step });
        problem.limits = Limits {
            time: stated.unwrap_or_default(),
            memory: bytes("memory", MIB)?.unwrap_or(2048 * MIB),
            output: bytes("output", MIB)?.unwrap_or(8 * MIB),
        };
        problem.max_source_bytes = bytes("code", 1 << 10)?;

        let checker = &mut problem.checker_limits;
        checker.time = seconds("validation_time")?.unwrap_or(Duration::from_secs(20));
        checker.memory = bytes("validation_memory", MIB)?.unwrap_or(checker.memory);
        checker.output = bytes("validation_output", MIB)?.unwrap_or(checker.output);
        let build = self.programs.languages.build_limits;
        if seconds("compilation_time")? > Some(build.time)
            || bytes("compilation_memory", MIB)? > Some(build.memory)
        {
            let folder = self.folder.display();
            problem.warnings.push(format!("{folder} promises compilers more time or memory than they get; raise [build] in grader.toml"));
        }
        Ok(())
    }

    fn domjudge_time_limit(&self) -> Result<Option<Duration>> {
        let (ini, file) = (
            self.folder.join(DOMJUDGE_FILE),
            self.folder.join(".timelimit"),
        );
        let settings = text::read_settings(&ini)?;
        let in_ini = settings
            .lines()
            .filter_map(|it| it.split_once('='))
            .find(|it| it.0.trim() == "timelimit");
        let (path, text) = match in_ini {
            Some((_, value)) => (ini, value.to_owned()),
            None if file.exists() => (file.clone(), text::read_settings(&file)?),
            None => return Ok(None),
        };
        let seconds = text
            .trim()
            .trim_matches(['"', '\''])
            .parse()
            .ok()
            .filter(|it| (0.001..=3600.0).contains(it));
        let seconds = seconds.ok_or_else(|| {
            anyhow!(
                "{}: the time limit must be a number of seconds; mend it",
                path.display()
            )
        })?;
        Ok(Some(Duration::from_secs_f64(seconds)))
    }
}
