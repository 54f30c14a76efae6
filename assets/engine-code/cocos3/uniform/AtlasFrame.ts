// Cocos Creator 3.8: tells a shader patched by uvscope where its sprite lies in the atlas.
// Add it beside the Sprite. The sprite gets a material instance of its own, and so a draw call of its own:
// set your other properties on `sprite.material` too, since the shared material no longer reaches it.
import { _decorator, Component, gfx, Sprite, SpriteFrame, Vec4 } from 'cc';

const { ccclass, disallowMultiple, requireComponent } = _decorator;

// True: 0..1 spans the untrimmed image. False: it spans the trimmed rectangle.
const SPANS_SOURCE = true;
const NAMES = ['uvs_frame', 'uvs_size', 'uvs_trim'];

/** uvs_frame, uvs_size and uvs_trim in a row. Flipping swaps UVs between corners, so it changes none of them. */
function frameValues(frame: SpriteFrame): number[] {
    const { rect, offset, originalSize: source, rotated: turned, texture: page } = frame;
    const width = SPANS_SOURCE ? source.width : rect.width;
    const height = SPANS_SOURCE ? source.height : rect.height;
    // The offset is from centre to centre, with y up.
    const left = SPANS_SOURCE ? (width - rect.width) / 2 + offset.x : 0;
    const top = SPANS_SOURCE ? (height - rect.height) / 2 - offset.y : 0;
    // A turned frame lies clockwise: its top edge is on the right. The rect keeps the upright size.
    const place = turned
        ? [(rect.x + rect.height + top) / page.width, (rect.y - left) / page.height, width / page.height, -height / page.width]
        : [(rect.x - left) / page.width, (rect.y - top) / page.height, width / page.width, height / page.height];
    const nearest = page.getSamplerInfo().magFilter === gfx.Filter.POINT;
    return place.concat(
        [width, height, turned ? 1 : 0, nearest ? 1 : 0],
        [left, top, width - rect.width - left, height - rect.height - top],
    );
}

@ccclass('AtlasFrame')
@requireComponent(Sprite)
@disallowMultiple
export class AtlasFrame extends Component {
    onEnable() {
        const sprite = this.getComponent(Sprite)!;
        const updateRenderer = Object.getPrototypeOf(sprite).updateRenderer;
        // The engine packs the frame and writes its UVs in here, after any change of frame or material.
        sprite.updateRenderer = () => {
            // First, so that the engine picks up a new instance in this same update.
            const material = sprite.customMaterial && sprite.getMaterialInstance(0);
            updateRenderer.call(sprite);
            if (!material?.passes.some((pass) => pass.getHandle(NAMES[0])) || !sprite.spriteFrame?.texture) return;
            const values = frameValues(sprite.spriteFrame);
            NAMES.forEach((name, i) => material.setProperty(name, Vec4.fromArray(new Vec4(), values, 4 * i)));
        };
        sprite.markForUpdateRenderData();
    }

    onDisable() {
        delete (this.getComponent(Sprite) as any)?.updateRenderer;
    }
}
