shader_type canvas_item;
uniform sampler2D stencil;
void fragment() {
	if (texture(stencil, SCREEN_UV) != vec4(1.0)) { discard; }
}
