//! Pictures with no window and no display.

use crate::{Camera, Canvas, RenderError, Renderer, Scene};
use image::RgbaImage;

/// A renderer with an OpenGL context of its own, bound to the thread that made it.
pub struct Headless {
    canvas: Canvas,
    renderer: Renderer,
    /// Last, so that it outlives everything that was made in it.
    _context: Box<dyn std::any::Any>,
}

impl Headless {
    /// # Errors
    /// If there is no EGL library, or none of its devices gives OpenGL 3.3.
    pub fn new() -> Result<Self, RenderError> {
        let (gl, context) = open_context().map_err(RenderError::NoContext)?;
        let renderer = Renderer::new(gl.into())?;
        Ok(Self { canvas: Canvas::new(&renderer)?, renderer, _context: context })
    }

    /// The picture that a viewport of this width and height would show.
    pub fn picture(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<RgbaImage, RenderError> {
        self.draw(scene, camera, size)?;
        Ok(self.canvas.read())
    }

    /// Draws a picture as a viewport does, and does not read it back.
    pub fn draw(&mut self, scene: &Scene, camera: &Camera, size: [u32; 2]) -> Result<(), RenderError> {
        self.renderer.draw(scene, camera, &mut self.canvas, size, 1.0)
    }

    /// Those of the last picture.
    pub fn draw_calls(&self) -> u32 {
        self.renderer.draw_calls()
    }

    /// As [`Renderer::uploads`].
    pub fn uploads(&self) -> usize {
        self.renderer.uploads()
    }
}

type OpenContext = (three_d::context::Context, Box<dyn std::any::Any>);

#[cfg(target_vendor = "apple")]
fn open_context() -> Result<OpenContext, String> {
    Err("macOS has no EGL".into())
}

#[cfg(not(target_vendor = "apple"))]
#[allow(unsafe_code)]
fn open_context() -> Result<OpenContext, String> {
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::display::GlDisplay;
    use glutin::error::ErrorKind;

    let open = |device: Device| -> glutin::error::Result<OpenContext> {
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        // SAFETY: no native display or window handle is passed, so none can dangle; and the functions are
        // loaded while their context is current.
        unsafe {
            let display = Display::with_device(&device, None)?;
            let config = display.find_configs(template)?.next().ok_or(ErrorKind::BadConfig)?;
            let context = display.create_context(&config, &attributes)?.make_current_surfaceless()?;
            let gl =
                three_d::context::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Ok((gl, Box::new(context)))
        }
    };
    let mut failure = "EGL lists no device".to_owned();
    for device in Device::query_devices().map_err(|error| format!("EGL did not start ({error})"))? {
        match open(device) {
            Ok(context) => return Ok(context),
            Err(error) => failure = format!("EGL gave no OpenGL 3.3 context ({error})"),
        }
    }
    Err(failure)
}
