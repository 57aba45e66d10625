//! Opens the window, and says what the system lacks when it cannot.

#[cfg(target_os = "macos")]
mod mac_menu;

use anyhow::bail;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether the system's libraries are still being loaded. Some of their wrappers panic if one is missing.
static IS_OPENING: AtomicBool = AtomicBool::new(false);

/// Whether the display and its libraries are parts that a system may lack.
const IS_FREE_DESKTOP: bool = cfg!(all(unix, not(target_vendor = "apple")));

const NEEDS_DISPLAY: &str =
    "Run it in a desktop session, or set DISPLAY or WAYLAND_DISPLAY to one that is running";
const NEEDS_LIBRARIES: &str = "Install the desktop libraries (on Debian and Ubuntu: libx11-xcb1 libxcursor1 libxi6 \
                               libxkbcommon-x11-0, or for Wayland libwayland-client0 libwayland-egl1 libxkbcommon0)";
const NEEDS_DRIVER: &str = if IS_FREE_DESKTOP {
    "Install a driver with OpenGL 3.3 (on Debian and Ubuntu: libegl1 libgl1 libgl1-mesa-dri)"
} else {
    "Install or update the graphics driver: Tonus needs OpenGL 3.3"
};

/// Runs until the window is closed.
pub fn run(mut options: eframe::NativeOptions, create: eframe::AppCreator) -> anyhow::Result<()> {
    options.viewport = options.viewport.with_icon(icon());
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |details| {
        if !IS_OPENING.load(Ordering::Relaxed) {
            usual_hook(details);
        }
    }));
    IS_OPENING.store(true, Ordering::Relaxed);
    let create: eframe::AppCreator = Box::new(|creation| {
        IS_OPENING.store(false, Ordering::Relaxed);
        #[cfg(target_os = "macos")]
        mac_menu::quit_by_closing();
        create(creation)
    });
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("Tonus", options, create)));
    let was_opening = IS_OPENING.swap(false, Ordering::Relaxed);
    let (cause, remedy) = match outcome {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => diagnose(&error),
        Err(payload) if was_opening => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            diagnose_text(
                text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given"),
                NEEDS_DRIVER,
            )
        }
        Err(payload) => panic::resume_unwind(payload),
    };
    let what = if was_opening { "cannot be opened" } else { "was lost" };
    bail!("the editor's window {what}: {cause}. {remedy}. The commands in `tonus --help` need no display")
}

/// With no terminal, a program that failed would only seem not to start.
pub fn show_if_unseen(failure: &anyhow::Error) {
    if crate::terminal::is_absent() {
        let message = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Tonus");
        message.set_description(format!("Error: {failure}.")).show();
    }
}

fn icon() -> eframe::egui::IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../desktop/tonus.png")).unwrap_or_default()
}

fn diagnose(error: &eframe::Error) -> (String, &'static str) {
    match error {
        eframe::Error::NoGlutinConfigs(_, cause) => (format!("OpenGL did not start ({cause})"), NEEDS_DRIVER),
        eframe::Error::Winit(cause) => diagnose_text(&cause.to_string(), NEEDS_DISPLAY),
        eframe::Error::WinitEventLoop(cause) => diagnose_text(&cause.to_string(), NEEDS_DISPLAY),
        other => (other.to_string(), NEEDS_DRIVER),
    }
}

/// Winit has one kind of error for every cause, and begins it with a place in its own source.
fn diagnose_text(text: &str, usual_remedy: &'static str) -> (String, &'static str) {
    let cause =
        text.strip_prefix("os error at ").and_then(|rest| Some(rest.split_once(": ")?.1)).unwrap_or(text);
    let remedy = if !IS_FREE_DESKTOP {
        NEEDS_DRIVER
    } else if cause.to_lowercase().contains("librar") {
        NEEDS_LIBRARIES
    } else {
        usual_remedy
    };
    (cause.trim_end_matches('.').to_owned(), remedy)
}
