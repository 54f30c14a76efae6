#version 140
in mediump vec2 var_texcoord0;
out vec4 out_color;
uniform lowp sampler2D texture_sampler;
uniform fs_uniforms { vec4 tint; };
void main() {
    out_color = textureOffset(texture_sampler, var_texcoord0, ivec2(0, 3)) * tint; // <- outside-frame rotation
}
