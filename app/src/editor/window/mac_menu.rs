//! The program's menu in the menu bar of macOS, which winit makes.

use objc2::{MainThreadMarker, sel};
use objc2_app_kit::NSApplication;

/// Makes Quit, and so Cmd+Q, ask the window to close, which offers to save. As winit makes it, it ends the program.
#[allow(unsafe_code)]
pub(super) fn quit_by_closing() -> Option<()> {
    let program = NSApplication::sharedApplication(MainThreadMarker::new()?);
    let menu = program.mainMenu()?.itemAtIndex(0)?.submenu()?;
    let quit = menu.itemArray().into_iter().find(|item| item.action() == Some(sel!(terminate:)))?;
    let window = program.windows().firstObject()?;
    // SAFETY: a window answers `performClose:` as a menu item sends it, and the item's hold on its target is weak.
    unsafe {
        quit.setTarget(Some(&window));
        quit.setAction(Some(sel!(performClose:)));
    }
    Some(())
}
