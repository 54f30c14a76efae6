shader_type canvas_item;
uniform sampler2D stencil;
void fragment() {
	if (texture(stencil, SCREEN_UV).rgb != vec3(1.0, 0.0, 0.0)) { discard; }
}
