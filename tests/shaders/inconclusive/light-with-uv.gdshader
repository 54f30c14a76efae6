shader_type canvas_item;
void light() {
	LIGHT = LIGHT_COLOR * UV.x;
}
