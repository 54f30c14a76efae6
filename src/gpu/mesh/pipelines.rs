//! The pipelines of shaders/mesh.wgsl.

use wgpu::{BindGroupLayout, BindingType, RenderPipeline};

use super::geometry::VERTEX_BUFFERS;
use crate::gpu::FORMAT;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

const SHADER: &str =
    concat!(include_str!("../../../shaders/uv_overlays.wgsl"), include_str!("../../../shaders/mesh.wgsl"));

pub struct Pipelines {
    pub view_layout: BindGroupLayout,
    pub surface_layout: BindGroupLayout,
    pub model: RenderPipeline,
    /// Shows through whatever is in front, so that a triangle picked in the layout can be found.
    pub model_highlight: RenderPipeline,
    pub texture: RenderPipeline,
    pub layout: RenderPipeline,
    pub layout_highlight: RenderPipeline,
    pub origin: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let group = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let image = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let view_layout = group(&[uniform]);
        let surface_layout = group(&[uniform, image, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&view_layout), Some(&surface_layout)],
            ..Default::default()
        });
        let pipeline = |vertex, buffers, fragment, is_solid: bool| {
            let blend = (!is_solid).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
                }),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(is_solid),
                    depth_compare: Some(if is_solid {
                        wgpu::CompareFunction::Greater
                    } else {
                        wgpu::CompareFunction::Always
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                primitive: Default::default(),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            model: pipeline("place_in_world", VERTEX_BUFFERS, "paint_model", true),
            model_highlight: pipeline("place_in_world", VERTEX_BUFFERS, "paint_highlight", false),
            texture: pipeline("cover_layout", &[], "paint_texture", false),
            layout: pipeline("place_in_layout", VERTEX_BUFFERS, "paint_layout", false),
            layout_highlight: pipeline("place_in_layout", VERTEX_BUFFERS, "paint_highlight", false),
            origin: pipeline("cover_layout", &[], "paint_origin", false),
            view_layout,
            surface_layout,
        }
    }
}
