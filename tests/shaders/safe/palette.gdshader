shader_type canvas_item;
uniform sampler2D palette : filter_nearest;
void fragment() {
	COLOR.rgb = texture(palette, vec2(COLOR.r, 0.5)).rgb;
}
