shader_type canvas_item;
void fragment() {
	COLOR.rgb *= texture(NORMAL_TEXTURE, UV).b;
}
