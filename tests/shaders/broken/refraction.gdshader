shader_type canvas_item;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
void fragment() {
	vec2 bend = (UV - 0.5) * 0.2; // <- raw-uv
	COLOR = textureLod(screen, SCREEN_UV + bend, 0.0);
}
