shader_type canvas_item;
uniform vec4 region_rect = vec4(0.0, 0.0, 1.0, 1.0);
void fragment() {
	COLOR.rgb *= (UV.x - region_rect.x) / (region_rect.z - region_rect.x);
}
