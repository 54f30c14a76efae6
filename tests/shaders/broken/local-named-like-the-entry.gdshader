shader_type canvas_item;
uniform int mode;

void fragment() {
    vec4 fragment = COLOR;
    switch (mode) {
        case 0:
            float fade = 1.0;
            COLOR = fragment * fade;
            break;
        default:
            float fade = UV.x * 0.5; // <- raw-uv
            COLOR = fragment * fade;
    }
}
