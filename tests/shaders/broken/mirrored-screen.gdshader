shader_type canvas_item;
uniform sampler2D behind : hint_screen_texture, repeat_disable;

void fragment() {
    float height = SCREEN_PIXEL_SIZE.y / TEXTURE_PIXEL_SIZE.y;
    COLOR = texture(behind, SCREEN_UV - vec2(0.0, 2.0 * height * UV.y)); // <- raw-uv
}
