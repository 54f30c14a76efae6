shader_type canvas_item;
void fragment() {
	vec2 local = (UV - REGION_RECT.xy) / REGION_RECT.zw;
	COLOR.a *= step(length(local - 0.5), 0.5);
}
