// Puts a picture of the wall on a ground grid, with light, the overlay and fog. Follows uv_overlays.wgsl.

struct View {
    sky: vec4f,
    // The depths at which fog starts and hides everything. Both are 0 without fog.
    fog: vec2f,
    uv_overlay: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var wall: texture_2d<f32>;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // On the wall, how squarely the light falls. On the ground, minus the grid's radius in cells.
    @location(1) facing: f32,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) uv_and_facing: vec4f) -> Fragment {
    return Fragment(clip, uv_and_facing.xy, uv_and_facing.z);
}

@fragment
fn paint(in: Fragment) -> @location(0) vec4f {
    let pattern = uv_pattern(view.uv_overlay, in.uv) * 0.85;
    let grid = uv_line_coverage(in.uv, 1.0);
    var colour: vec3f;
    if in.facing < 0.0 {
        colour = view.sky.rgb + (0.025 + 0.1 * grid) * smoothstep(0.0, 0.5, 1.0 + length(in.uv) / in.facing);
    } else {
        let shaded = textureLoad(wall, vec2i(in.clip.xy), 0).rgb;
        colour = (pattern.rgb + shaded * (1.0 - pattern.a)) * mix(0.72, 1.0, in.facing);
    }
    if view.fog.y > 0.0 {
        colour = mix(colour, view.sky.rgb, saturate((1.0 / in.clip.w - view.fog.x) / (view.fog.y - view.fog.x)));
    }
    return vec4f(colour, 1.0);
}
