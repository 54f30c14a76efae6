// As much of Cocos Creator 2.4 and 3.8 as the components touch. What matters is kept: a frame is packed only while it
// is drawn, materials are shared until a sprite asks for its own, and 3.8 writes opacity into every vec4 of a vertex.

/** SpriteFrame.uv for the corners bottom left, bottom right, top left and top right, by turn and flip. */
function uvTable(version) {
    const [alongX, alongY] = ['lb lt rb rt', 'rt rb lt lb'];
    return {
        '': 'lb rb lt rt', x: 'rb lb rt lt', y: 'lt rt lb rb', xy: 'rt lt rb lb',
        turned: 'lt lb rt rb', turnedxy: 'rb rt lb lt',
        turnedx: version === 2 ? alongX : alongY, turnedy: version === 2 ? alongY : alongX,
    };
}

export const PAGE = { width: 256, height: 128 };
const NEAREST = 1, LINEAR = 2;

export class Frame {
    constructor(version, { rect, source, offset, turned, flip, nearest }) {
        Object.assign(this, { rect: { ...rect }, originalSize: source, offset, rotated: turned });
        this.corners = uvTable(version)[(turned ? 'turned' : '') + flip].split(' ');
        const magFilter = nearest ? NEAREST : LINEAR;
        this.texture = { width: 100, height: 90, _magFilter: magFilter, getSamplerInfo: () => ({ magFilter }) };
    }

    pack() {
        if (this.texture.width === PAGE.width) return;
        this.texture = { ...this.texture, ...PAGE };
        this.rect.x += 12;
        this.rect.y += 26;
    }

    get uv() {
        const { x, y, width, height } = this.rect, page = this.texture;
        const [across, down] = this.rotated ? [height, width] : [width, height];
        const side = { l: x / page.width, r: (x + across) / page.width, t: y / page.height, b: (y + down) / page.height };
        return this.corners.flatMap(([u, v]) => [side[u], side[v]]);
    }

    getRect = () => this.rect;
    getOffset = () => this.offset;
    getOriginalSize = () => this.originalSize;
    isRotated = () => this.rotated;
    getTexture = () => this.texture;
    textureLoaded = () => true;
}

export class Material {
    properties = { uvs_frame: [0, 0, 0, 0], uvs_size: [0, 0, 0, 0], uvs_trim: [0, 0, 0, 0] };
    passes = [{ getHandle: (name) => Number(name in this.properties) }];
    setProperty = (name, value) => this.properties[name] = Float32Array.from(value);
}

/** Of its two passes only the second is patched. 2.4 throws if a property is set on a pass that lacks it. */
class Variant {
    properties = new Material().properties;
    effect = { passes: [{}, this.properties] };
    getProperty = (name, pass = 1) => this.effect.passes[pass][name];

    setProperty(name, value, pass) {
        for (const properties of pass === undefined ? this.effect.passes : [this.effect.passes[pass]]) {
            if (!(name in properties)) throw new TypeError(`a pass has no ${name}`);
            properties[name] = Float32Array.from(value);
        }
    }
}

const pass = (target) => target;
const _decorator = { requireComponent: () => pass, disallowMultiple: pass };

class Component {
    getComponent = () => this.owner;
}

export const OPACITY = 0.5;

/** Each version gives its `cc`, and draw(sprite), which returns the vertices, their attributes and the material. */
export function cocos3() {
    const simple = {
        createData(sprite) {
            const data = sprite.requestRenderData();
            data.chunk = { vb: new Float32Array(4 * data.stride) };
            return data;
        },
        updateRenderData(sprite) {
            sprite.spriteFrame.pack();
            this.updateUVs(sprite);
        },
        // The engine's takes nine floats to a vertex, whatever the format.
        updateUVs: ({ renderData, spriteFrame }) => spriteFrame.uv.forEach((value, i) => renderData.chunk.vb[9 * (i >> 1) + 3 + i % 2] = value),
        fillBuffers() {},
    };
    const plain = [['a_position', 3], ['a_texCoord', 2], ['a_color', 4]].map(([name, num]) => ({ name, num }));
    const RenderData = { add: (format) => ({ format, stride: format.reduce((sum, { num }) => sum + num, 0), initRenderDrawInfo() {} }) };
    class Sprite {
        static Type = { SIMPLE: 0 };
        static Assembler = { getAssembler: () => simple };
        _type = 0;
        _useVertexOpacity = false;
        node = { _uiProps: { opacity: OPACITY } };
        get renderData() { return this._renderData; }
        requestRenderData() { return this._renderData = RenderData.add(plain); }
        _flushAssembler() { (this._assembler = simple).createData(this); }
        _updateColor() {}
        getRenderMaterial() { return this.instance ?? this.customMaterial; }
        getMaterialInstance() { return this.instance ??= new Material(); }
        markForUpdateRenderData() { this.isDirty = true; }
        updateRenderer() {
            this._assembler.updateRenderData(this);
            this.renderData.material = this.getRenderMaterial();
        }
        start(material) {
            this.customMaterial = material;
            this._flushAssembler();
        }
        show(frame) {
            this.spriteFrame = frame;
            this.markForUpdateRenderData();
        }
    }
    const gfx = {
        Filter: { POINT: NEAREST },
        Format: { RG32F: 2, RGB32F: 3, RGBA32F: 4 },
        Attribute: function (name, num) { Object.assign(this, { name, num }); },
    };
    const Vec4 = Object.assign(function () {}, { fromArray: (_, values, start) => values.slice(start, start + 4) });
    const draw = (sprite) => {
        if (sprite.isDirty) sprite.updateRenderer();
        sprite.isDirty = false;
        sprite._assembler.fillBuffers(sprite);
        const { format, stride, chunk: { vb }, material } = sprite.renderData;
        format.reduce((offset, { num }) => {
            for (let at = offset + 3; num === 4 && !sprite._useVertexOpacity && at < vb.length; at += stride) vb[at] = OPACITY;
            return offset + num;
        }, 0);
        return { vertices: vb, format, material };
    };
    return { cc: { _decorator: { ..._decorator, ccclass: () => pass }, Component, gfx, RenderData, Sprite, sys: {}, Vec4 }, draw };
}

export function cocos2() {
    const gfx = {
        ATTR_POSITION: 'a_position', ATTR_UV0: 'a_texCoord', ATTR_COLOR: 'a_color', ATTR_TYPE_UINT8: 'byte',
        VertexFormat: function (attributes) { return attributes.map(({ name, type, num }) => ({ name, num: type === 'byte' ? num / 4 : num })); },
    };
    class Simple {
        _renderData = { vDatas: [new Float32Array(4 * this.floatsPerVert)] };
        getBuffer() { return { format: [['a_position', 2], ['a_texCoord', 2], ['a_color', 1]].map(([name, num]) => ({ name, num })) }; }
        updateRenderData(sprite) {
            sprite.spriteFrame.pack();
            if (sprite.texture !== sprite.spriteFrame.texture) sprite._updateMaterial();
            this.updateUVs(sprite);
        }
        updateUVs({ spriteFrame }) {
            spriteFrame.uv.forEach((value, i) => this._renderData.vDatas[0][this.floatsPerVert * (i >> 1) + 2 + i % 2] = value);
        }
    }
    Simple.prototype.floatsPerVert = 5;
    class Sprite {
        static Type = { SIMPLE: 0 };
        static __assembler__ = { getConstructor: () => Simple };
        type = 0;
        node = {};
        getMaterial() { return this.variant; }
        _updateMaterial() { this.texture = this.spriteFrame.texture; }
        start() {
            this.variant = new Variant();
            this._assembler = new (this.constructor.__assembler__.getConstructor(this))();
        }
        show(frame) {
            this.spriteFrame = frame;
            if (this.texture !== frame.texture) this._updateMaterial();
        }
    }
    const listeners = [];
    const cc = {
        _decorator: { ..._decorator, ccclass: pass }, Component, gfx, Sprite,
        Assembler: { register: (type, assembler) => type.__assembler__ = assembler },
        Director: { EVENT_BEFORE_DRAW: 'before' },
        Texture2D: { Filter: { NEAREST } },
        director: { on: (_, listener, target) => listeners.push(listener.bind(target)) },
        renderer: { _handle: { getBuffer: (_, format) => ({ format }) } },
    };
    const draw = (sprite) => {
        listeners.forEach((listener) => listener());
        const assembler = sprite._assembler;
        assembler.updateRenderData(sprite);
        return { vertices: assembler._renderData.vDatas[0], format: assembler.getBuffer().format, material: sprite.variant };
    };
    return { cc, draw };
}
