in vec2 vTextureCoord;
uniform sampler2D uTexture;
uniform vec4 uInputSize;
void main() {
    finalColor = texture(uTexture, vTextureCoord + uInputSize.zw * 2.0); // <- outside-frame rotation
}
