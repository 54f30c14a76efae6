// Pictures of a UV, shared by the sprite and mesh views. The UV has its origin top left, and every
// result is premultiplied.

// Red grows with u and green with v. Blue marks what lies outside 0..1.
fn uv_gradient(uv: vec2f) -> vec4f {
    let outside = any(uv < vec2f(0.0)) || any(uv > vec2f(1.0));
    return vec4f(select(uv, fract(uv), outside), select(0.0, 0.6, outside), 1.0);
}

// How much of this pixel the lines at whole values of `t` cover. Lines fade out before they merge.
fn uv_line_coverage(t: vec2f, width_px: f32) -> f32 {
    let per_px = max(fwidth(t), vec2f(1e-9));
    let distance_px = abs(t - round(t)) / per_px;
    let coverage = saturate(0.5 * width_px + 0.5 - distance_px) * saturate(2.0 - 4.0 * per_px);
    return max(coverage.x, coverage.y);
}

// White lines at tenths and yellow ones at whole numbers, each on a dark rim so that it shows on any picture.
fn uv_grid(uv: vec2f) -> vec4f {
    let rim = vec4f(0.0, 0.0, 0.0, 0.35) * uv_line_coverage(uv * 10.0, 3.0);
    let tenths = mix(rim, vec4f(1.0), 0.8 * uv_line_coverage(uv * 10.0, 1.0));
    return mix(tenths, vec4f(1.0, 0.85, 0.2, 1.0), uv_line_coverage(uv, 2.0));
}

// Eight squares a side, redder with u and greener with v.
fn uv_checker(uv: vec2f) -> vec4f {
    let cell = floor(fract(uv) * 8.0);
    let tint = vec3f(0.35 + 0.65 * cell / 7.0, 0.9 - 0.3 * (cell.x + cell.y) / 7.0);
    return vec4f(tint * select(1.0, 0.5, (cell.x + cell.y) % 2.0 > 0.5), 1.0);
}

// 1 gradient, 2 grid, 3 checker.
fn uv_pattern(number: u32, uv: vec2f) -> vec4f {
    if number == 1u {
        return uv_gradient(uv);
    } else if number == 2u {
        return uv_grid(uv);
    } else if number == 3u {
        return uv_checker(uv);
    }
    return vec4f(0.0);
}
