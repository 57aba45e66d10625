//! A context on one of EGL's devices, which needs no display.

use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GlDisplay;
use glutin::error::ErrorKind;
use three_d::context::Context as Gl;

pub(super) use glutin::api::egl::context::PossiblyCurrentContext as Context;

pub(super) const REMEDY: &str =
    "Install EGL and an OpenGL driver (on Debian and Ubuntu: libegl1 libgl1 libgl1-mesa-dri)";

pub(super) fn open() -> Result<(Gl, Context), String> {
    let mut failure = "EGL lists no device".to_owned();
    for device in Device::query_devices().map_err(|error| format!("EGL did not start ({error})"))? {
        match open_on(&device) {
            Ok(context) => return Ok(context),
            Err(error) => failure = format!("EGL gave no OpenGL 3.3 context ({error})"),
        }
    }
    Err(failure)
}

fn open_on(device: &Device) -> glutin::error::Result<(Gl, Context)> {
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
    // SAFETY: no native display or window handle is passed, so none can dangle; and the functions are
    // loaded while their context is current.
    unsafe {
        let display = Display::with_device(device, None)?;
        let config = display.find_configs(template)?.next().ok_or(ErrorKind::BadConfig)?;
        let context = display.create_context(&config, &attributes)?.make_current_surfaceless()?;
        Ok((Gl::from_loader_function_cstr(|name| display.get_proc_address(name)), context))
    }
}
