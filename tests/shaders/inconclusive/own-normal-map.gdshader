shader_type canvas_item;
uniform sampler2D bumps;
void fragment() {
	NORMAL_MAP = texture(bumps, UV).rgb;
}
