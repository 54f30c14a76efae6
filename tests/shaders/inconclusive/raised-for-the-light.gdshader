shader_type canvas_item;

void fragment() {
    LIGHT_VERTEX.z = 16.0 * UV.y;
}
