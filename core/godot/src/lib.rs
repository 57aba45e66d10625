//! The Godot add-on: the node `TonusCharacter`.

mod character;
mod convert;
mod hub;
mod level;
mod playing;
mod rigs;
mod running;

use godot::prelude::*;

struct Tonus;

#[expect(unsafe_code, reason = "Godot loads the library through this trait")]
mod entry {
    use super::*;

    // SAFETY: the add-on reaches Godot only through the bindings' safe calls, on the main thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Tonus {}
}
