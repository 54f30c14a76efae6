//! The GPU's copies of [`Texels`], kept for as long as the pixels live.

use std::sync::{Arc, Mutex, Weak};

use foldhash::HashMap;
use image::RgbaImage;

use super::{Gpu, GpuError};
use crate::sprite::{Filter, Sampling, Texels, Wrap};

/// Not sRGB: 2D engines filter and blend the gamma-encoded values as they are.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Textures {
    gpu: Gpu,
    views: Mutex<HashMap<(u64, bool), Uploaded>>,
    samplers: Mutex<HashMap<Sampling, wgpu::Sampler>>,
}

struct Uploaded {
    texels: Weak<Texels>,
    view: wgpu::TextureView,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), views: Mutex::default(), samplers: Mutex::default() }
    }

    pub fn view(&self, texels: &Arc<Texels>, mipmaps: bool) -> Result<wgpu::TextureView, GpuError> {
        let mut views = self.views.lock().expect("no holder panics");
        if let Some(uploaded) = views.get(&(texels.id(), mipmaps)) {
            return Ok(uploaded.view.clone());
        }
        let view = self.upload(texels, mipmaps)?;
        views.insert((texels.id(), mipmaps), Uploaded { texels: Arc::downgrade(texels), view: view.clone() });
        Ok(view)
    }

    pub fn sampler(&self, sampling: Sampling) -> wgpu::Sampler {
        let address = match sampling.wrap {
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        };
        let (filter, mipmap_filter) = match sampling.filter {
            Filter::Linear if sampling.mipmaps => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
            Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Nearest),
            Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        };
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u: address,
            address_mode_v: address,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter,
            ..Default::default()
        };
        let mut samplers = self.samplers.lock().expect("no holder panics");
        samplers.entry(sampling).or_insert_with(|| self.gpu.device.create_sampler(&descriptor)).clone()
    }

    /// Frees the copies of pixels that nobody holds any more.
    pub fn drop_unused(&self) {
        self.views.lock().expect("no holder panics").retain(|_, uploaded| uploaded.texels.strong_count() > 0);
    }

    fn upload(&self, texels: &Texels, mipmaps: bool) -> Result<wgpu::TextureView, GpuError> {
        let size_px = texels.size_px();
        let levels = if mipmaps { size_px.max_element().ilog2() + 1 } else { 1 };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = self.gpu.texture(size_px, levels, FORMAT, usage)?;
        let mut smaller = None;
        for mip_level in 0..levels {
            if mip_level > 0 {
                smaller = Some(halved(smaller.as_ref().unwrap_or(&texels.image)));
            }
            let image = smaller.as_ref().unwrap_or(&texels.image);
            self.gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                image,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(image.width() * 4), rows_per_image: None },
                texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2),
            );
        }
        Ok(texture.create_view(&Default::default()))
    }
}

/// The next mip level as drivers make it: one bilinear tap a texel, with no regard for alpha.
fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = ((image.width() / 2).max(1), (image.height() / 2).max(1));
    RgbaImage::from_fn(width, height, |x, y| {
        let (u, v) = ((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
        image::imageops::sample_bilinear(image, u, v).expect("texel centres lie inside")
    })
}
