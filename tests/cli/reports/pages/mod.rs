//! The class's page and the feedback pages, used in a real browser.

/// Starts a browser, or skips the test if this machine cannot.
macro_rules! start_browser {
    () => {{
        needs!("gcc");
        match $crate::support::browser::Browser::start() {
            Ok(browser) => browser,
            Err(missing) => {
                $crate::support::check_available(&missing, false);
                return;
            }
        }
    }};
}

mod attempts;
mod browsing;
mod class;
mod course;
mod layout;
mod marks;
mod mistakes;
mod navigation;
mod steps;
