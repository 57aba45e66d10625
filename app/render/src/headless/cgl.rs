//! A context on macOS. It comes straight from CGL, because glutin's waits for a main thread that runs a window.

use libloading::Library;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use three_d::context::Context as Gl;

pub(super) const REMEDY: &str = "Run it as a user who is logged in to the Mac's desktop";

const FRAMEWORK: &str = "/System/Library/Frameworks/OpenGL.framework/OpenGL";
/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile that there is.
const CORE_PROFILE: cgl::CGLPixelFormatAttribute = 0x3200;

pub(super) struct Context {
    raw: cgl::CGLContextObj,
    library: Library,
}

pub(super) fn open() -> Result<(Gl, Context), String> {
    let checked = |code| match code {
        cgl::kCGLNoError => Ok(()),
        _ => Err(format!("macOS gave no OpenGL context (CGL error {code})")),
    };
    let attributes = [cgl::kCGLPFAOpenGLProfile, CORE_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
    let (mut format, mut screens, mut raw) = (null_mut(), 0, null_mut());
    // SAFETY: the attributes end in 0, and CGL answers a null format with an error. The framework is the system's,
    // and is linked already. Its functions are loaded while their context is current.
    unsafe {
        let library = Library::new(FRAMEWORK).map_err(|error| format!("OpenGL did not start ({error})"))?;
        checked(cgl::CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut screens))?;
        let created = cgl::CGLCreateContext(format, null_mut(), &mut raw);
        cgl::CGLDestroyPixelFormat(format);
        checked(created)?;
        let context = Context { raw, library };
        checked(cgl::CGLSetCurrentContext(raw))?;
        let gl = Gl::from_loader_function_cstr(|name| {
            context
                .library
                .get::<*const c_void>(name.to_bytes_with_nul())
                .map_or(null(), |function| *function)
        });
        Ok((gl, context))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is this value's own. If it is current, CGL leaves the thread with none.
        unsafe { cgl::CGLDestroyContext(self.raw) };
    }
}
