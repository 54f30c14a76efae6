// Reads past every edge, and shades by position so that a wrong turn or direction shows.
in vec2 vTextureCoord;
out vec4 finalColor;
uniform sampler2D uTexture;

void main() {
    finalColor = texture(uTexture, vTextureCoord * 1.3 - vec2(0.21, 0.12)) * vec4(vTextureCoord, 1.0, 1.0);
}
