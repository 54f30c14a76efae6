shader_type canvas_item;
void fragment() {
	COLOR.rgb *= fract(sin(dot(SCREEN_UV + TIME, vec2(17.31, 63.77))) * 39157.3);
}
