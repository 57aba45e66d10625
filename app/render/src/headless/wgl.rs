//! A context on Windows, which gives one only to a window. That window is never shown.

use glutin::api::wgl::context::PossiblyCurrentContext;
use glutin::api::wgl::display::Display;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::{null, null_mut};
use three_d::context::Context as Gl;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_POPUP,
};

pub(super) const REMEDY: &str = "Install or update the graphics driver: Tonus needs OpenGL 3.3";

/// The parts go in this order, so that the window outlives what draws to it.
pub(super) struct Context {
    _context: PossiblyCurrentContext,
    _surface: glutin::api::wgl::surface::Surface<WindowSurface>,
    _window: HiddenWindow,
}

pub(super) fn open() -> Result<(Gl, Context), String> {
    let window = HiddenWindow::new().map_err(|error| format!("there is no desktop to draw on ({error})"))?;
    open_on(window).map_err(|error| format!("Windows gave no OpenGL 3.3 context ({error})"))
}

fn open_on(window: HiddenWindow) -> glutin::error::Result<(Gl, Context)> {
    let handle = RawWindowHandle::Win32(window.0);
    let template = ConfigTemplateBuilder::new().compatible_with_native_window(handle).build();
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(Some(handle));
    let pixel =
        SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, NonZeroU32::MIN, NonZeroU32::MIN);
    // SAFETY: the window outlives all that is given its handle; and the functions are loaded while their context
    // is current.
    unsafe {
        let display = Display::new(WindowsDisplayHandle::new().into(), Some(handle))?;
        let config = display.find_configs(template)?.next().ok_or(ErrorKind::BadConfig)?;
        let surface = display.create_window_surface(&config, &pixel)?;
        let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
        // With no driver, Windows gives its own OpenGL 1.1 in place of what was asked for.
        if display.get_proc_address(c"glVertexAttribDivisor").is_null() {
            return Err(ErrorKind::NotSupported("its OpenGL is older").into());
        }
        let gl = Gl::from_loader_function_cstr(|name| display.get_proc_address(name));
        Ok((gl, Context { _context: context, _surface: surface, _window: window }))
    }
}

struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> std::io::Result<Self> {
        let name = windows_sys::w!("Tonus pictures");
        // SAFETY: the name is static, and the other pointers may be null. Registering the class again only fails.
        let (module, window) = unsafe {
            let module = GetModuleHandleW(null());
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..Default::default()
            });
            (
                module,
                CreateWindowExW(
                    0,
                    name,
                    null(),
                    WS_POPUP,
                    0,
                    0,
                    1,
                    1,
                    null_mut(),
                    null_mut(),
                    module,
                    null(),
                ),
            )
        };
        let window = NonZeroIsize::new(window as isize).ok_or_else(std::io::Error::last_os_error)?;
        let mut handle = Win32WindowHandle::new(window);
        handle.hinstance = NonZeroIsize::new(module as isize);
        Ok(Self(handle))
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window is this value's own.
        unsafe { DestroyWindow(self.0.hwnd.get() as _) };
    }
}
