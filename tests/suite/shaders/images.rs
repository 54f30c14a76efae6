//! Each image format, as files that other encoders wrote.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use uvscope::sprite::codec;

fn encoded(image: DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The two pixels of a PNG that is 2 by 1.
fn decoded_png(color: png::ColorType, depth: png::BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
        encoder.set_trns(&[7][..]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    codec::decode(&bytes, Path::new("a.png")).unwrap().into_raw()
}

#[test]
fn palette_grey_and_16_bit_pngs_become_rgba() {
    use png::BitDepth::{Eight, One, Sixteen};
    use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb};
    assert_eq!(decoded_png(Indexed, One, &[0b1000_0000]), [4, 5, 6, 255, 1, 2, 3, 7]);
    assert_eq!(decoded_png(Grayscale, Eight, &[9, 200]), [9, 9, 9, 255, 200, 200, 200, 255]);
    assert_eq!(decoded_png(GrayscaleAlpha, Eight, &[9, 1, 200, 2]), [9, 9, 9, 1, 200, 200, 200, 2]);
    assert_eq!(
        decoded_png(Rgb, Sixteen, &[1, 1, 2, 2, 3, 3, 255, 255, 128, 128, 0, 0]),
        [1, 2, 3, 255, 255, 128, 0, 255]
    );
}

#[test]
fn lossless_formats_keep_their_pixels() {
    let image = RgbaImage::from_fn(5, 3, |x, y| Rgba([x as u8 * 50, y as u8 * 100, 7, 255]));
    for format in [ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Gif] {
        let name = format!("羊.{}", format.extensions_str()[0].to_uppercase());
        assert_eq!(codec::decode(&encoded(image.clone().into(), format), Path::new(&name)).unwrap(), image, "{name}");
    }
}

#[test]
fn a_jpeg_is_turned_as_its_orientation_says() {
    let white_on_the_left = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let mut jpeg = encoded(white_on_the_left.into(), ImageFormat::Jpeg);
    // An Exif segment with one entry: orientation 6, a quarter turn clockwise.
    jpeg.splice(2..2, *b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0");
    let image = codec::decode(&jpeg, Path::new("photo.jpg")).unwrap();
    assert_eq!(image.dimensions(), (16, 32));
    assert!(image[(8, 4)][0] > 250 && image[(8, 28)][0] < 5);
}
