#version 330
in vec2 fragTexCoord;
out vec4 finalColor;
uniform sampler2D texture0;
vec2 centred = fragTexCoord - 0.5; // <- raw-uv
void main() {
    finalColor = texture(texture0, fragTexCoord) * length(centred);
}
