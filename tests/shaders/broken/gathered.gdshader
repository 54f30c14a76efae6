shader_type canvas_item;

void fragment() {
    COLOR = textureGather(TEXTURE, UV + TEXTURE_PIXEL_SIZE, 1) * textureGather(TEXTURE, UV - TEXTURE_PIXEL_SIZE); // <- outside-frame
}
