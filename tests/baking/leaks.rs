//! An output holds only what its meshes, skins and materials use, and nothing private from outside its folders.

use super::cases::{Yard, case};
use crate::harness::{refusal, succeed, tonus};
use serde_json::{Value, json};

/// As long as the box man's 136 vertices at one float each.
fn secret() -> Vec<u8> {
    b"MY-SECRET-PHRASE".repeat(34)
}

fn png(shade: u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(3, 3, [shade; 3].into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn floats_in(view: usize) -> Value {
    json!({"bufferView": view, "componentType": 5126, "count": 136, "type": "SCALAR"})
}

fn use_in_mesh(yard: &mut Yard, accessor: Value) {
    yard.gltf["meshes"][0]["primitives"][0]["attributes"]["_HEAT"] = yard.push("accessors", accessor).into();
}

fn use_in_material(yard: &mut Yard, image: Value) {
    let source = yard.push("images", image);
    let texture = yard.push("textures", json!({"source": source}));
    let material = yard.push("materials", json!({"normalTexture": {"index": texture}}));
    yard.gltf["meshes"][0]["primitives"][0]["material"] = material.into();
}

#[test]
fn data_that_nothing_uses_stays_out_wherever_it_is_and_whatever_extensions_are_declared() {
    let ways: [fn(&mut Yard, &str); 6] = [
        |yard, uri| _ = yard.push("buffers", json!({"uri": uri, "byteLength": 544})),
        |yard, uri| _ = yard.view(uri, 544),
        |yard, uri| {
            let view = yard.view(uri, 544);
            yard.push("accessors", floats_in(view));
        },
        |yard, uri| _ = yard.push("images", json!({"uri": uri})),
        |yard, uri| {
            let view = yard.view(uri, 544);
            let source = yard.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
            yard.push("textures", json!({"source": source}));
        },
        |yard, uri| use_in_material(yard, json!({"uri": uri})),
    ];
    for (number, way) in ways.into_iter().enumerate() {
        for (uri, extension) in
            [("../private.txt", None), ("notes.txt", None), ("../private.txt", Some("ACME_x"))]
        {
            let mut yard = Yard::with("plain.gltf");
            yard.write(uri, secret());
            way(&mut yard, uri);
            extension.into_iter().for_each(|name| yard.gltf["extensionsUsed"] = json!([name]));
            yard.make_project("", json!({}));
            for command in ["bake", "export-ragdoll"] {
                let output = yard.output(command, &format!("{command}.glb"));
                assert!(!output.holds(b"SECRET"), "way {number}, {uri}, {extension:?}, {command}");
                assert_eq!(output.report["outside_files"], json!([]));
                assert_eq!(output.warns("ACME_x"), extension.is_some() && (1..5).contains(&number));
                assert_eq!(
                    tonus_formats::load(&yard.home().join(format!("{command}.glb"))).unwrap().meshes.len(),
                    1
                );
            }
        }
    }
}

#[test]
fn the_gaps_in_and_around_an_accessor_stay_out_and_its_numbers_stay_right() {
    let heat: Vec<f32> = (0..136).map(|vertex| vertex as f32).collect();
    for stride in [4, 24] {
        let mut yard = Yard::with("plain.gltf");
        let item = |value: &f32| [&value.to_le_bytes()[..], &secret()[..stride - 4]].concat();
        let bytes = [secret(), heat.iter().flat_map(item).collect(), secret()].concat();
        yard.write("padded.bin", &bytes);
        let view = yard.view("padded.bin", bytes.len());
        yard.gltf["bufferViews"][view]["byteStride"] = stride.into();
        let mut accessor = floats_in(view);
        accessor["byteOffset"] = secret().len().into();
        use_in_mesh(&mut yard, accessor);
        yard.make_project("", json!({}));
        let output = yard.output("bake", "out.glb");
        assert!(!output.holds(b"SECRET"), "stride {stride}");
        assert_eq!(output.numbers(&output.gltf()["meshes"][0]["primitives"][0]["attributes"]["_HEAT"]), heat);
    }
}

#[test]
fn an_unused_image_stays_out_and_the_used_ones_are_still_found() {
    let mut yard = Yard::with("plain.gltf");
    yard.write("unused.png", png(1));
    yard.write("used.png", png(2));
    let source = yard.push("images", json!({"uri": "unused.png"}));
    yard.push("textures", json!({"source": source}));
    use_in_material(&mut yard, json!({"uri": "used.png", "name": "used"}));
    yard.make_project("", json!({}));
    let output = yard.output("bake", "out.glb");
    assert!(output.holds(&png(2)) && !output.holds(&png(1)));
    let gltf = output.gltf();
    assert_eq!(
        (&gltf["materials"][0]["normalTexture"]["index"], &gltf["textures"]),
        (&json!(0), &json!([{"source": 0}]))
    );
    assert_eq!((gltf["images"].as_array().unwrap().len(), &gltf["images"][0]["name"]), (1, &json!("used")));
}

#[test]
fn a_mesh_takes_data_from_outside_only_once_that_folder_is_allowed_by_any_path_to_it() {
    let mut ways = vec!["../shared/private.txt", "sub/../../shared/private.txt", "ABSOLUTE"];
    if cfg!(unix) {
        ways.extend(["link.bin", "linked/private.txt"]);
    }
    for way in ways {
        let mut yard = Yard::with("plain.gltf");
        let private = yard.write("../shared/private.txt", secret());
        yard.write("sub/other", "");
        #[cfg(unix)]
        for (link, target) in [("link.bin", &*private), ("linked", private.parent().unwrap())] {
            std::os::unix::fs::symlink(target, yard.home().join(link)).unwrap();
        }
        let view = yard.view(&way.replace("ABSOLUTE", private.to_str().unwrap()), 544);
        use_in_mesh(&mut yard, floats_in(view));
        yard.make_project("", json!({}));
        for command in ["bake", "export-ragdoll"] {
            for flags in ["", " --force", " --allow-folder sub"] {
                let message = refusal(&yard.home(), &format!("{command} x.tonus -o {command}.glb{flags}"));
                assert!(
                    message.contains("private.txt") && message.contains("--allow-folder"),
                    "{way}: {message}"
                );
                assert!(!yard.home().join(format!("{command}.glb")).exists());
            }
            let output =
                yard.output(&format!("{command} --allow-folder ../shared"), &format!("{command}.glb"));
            assert!(output.holds(&secret()));
            assert_eq!(output.report["outside_files"], json!([private]));
        }
    }
}

#[test]
fn the_projects_own_folder_tree_is_inside() {
    let mut yard = Yard::with("plain.gltf");
    yard.write("../data/heat.bin", secret());
    let view = yard.view("../data/heat.bin", 544);
    use_in_mesh(&mut yard, floats_in(view));
    yard.write("rig.gltf", yard.gltf.to_string());
    succeed(&yard.home(), "new rig.gltf -o ../x.tonus");
    let report = crate::harness::json(yard.home().parent().unwrap(), "bake x.tonus -o out.glb --json");
    assert_eq!(report["outside_files"], json!([]));
}

#[test]
fn keys_from_outside_are_refused_too() {
    let mut yard = Yard::with("other_channels.gltf");
    yard.write("../private.txt", secret());
    yard.gltf["accessors"][9]["bufferView"] = yard.view("../private.txt", 544).into();
    yard.make_project("", json!({}));
    for output in ["out.glb", "out.bvh", "out.vrma"] {
        assert!(refusal(&yard.home(), &format!("bake x.tonus -o {output}")).contains("private.txt"));
    }
    assert!(!yard.output("export-ragdoll", "out.glb").holds(b"MY-S"));
}

#[test]
fn an_outside_texture_is_embedded_and_named_only_if_it_is_a_whole_image() {
    let fake = [&png(3)[..40], &secret()].concat();
    let webp = [b"RIFF\x10\0\0\0WEBPVP8L", &secret()[..]].concat();
    for (bytes, is_image) in [(png(3), true), (fake, false), (webp, false)] {
        let mut yard = Yard::with("plain.gltf");
        let file = yard.write("../skin.png", &bytes);
        use_in_material(&mut yard, json!({"uri": "../skin.png"}));
        yard.make_project("", json!({}));
        let output = yard.output("bake", "out.glb");
        assert_eq!((output.holds(&bytes), output.warns("skin.png")), (is_image, !is_image));
        assert_eq!(output.report["outside_files"], if is_image { json!([file]) } else { json!([]) });
        let said =
            String::from_utf8(tonus(&yard.home(), ["bake", "x.tonus", "-o", "out.glb"]).stderr).unwrap();
        assert!(said.contains(file.to_str().unwrap()), "{said}");
    }
}

#[test]
fn what_follows_the_end_of_an_image_stays_out() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    let noise =
        image::RgbImage::from_fn(64, 64, |x, y| [(x * y * 37) as u8, (x * 91) as u8, (y * 53) as u8].into());
    noise.write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let jpeg = jpeg.into_inner();
    // A comment that holds the mark of an end, as a thumbnail does.
    let commented = [&jpeg[..2], b"\xff\xfe\0\x04\xff\xd9", &jpeg[2..]].concat();
    for picture in [png(3), jpeg, commented] {
        for (uri, is_in_a_buffer) in [("../skin", false), ("../skin", true), ("skin", false)] {
            let mut yard = Yard::with("plain.gltf");
            // It ends as an image does, so a search from the back would keep it.
            let bytes = [&picture[..], &secret(), &picture[picture.len() - 12..]].concat();
            yard.write(uri, &bytes);
            let image = match is_in_a_buffer {
                true => json!({"bufferView": yard.view(uri, bytes.len()), "mimeType": "image/png"}),
                false => json!({"uri": uri}),
            };
            use_in_material(&mut yard, image);
            yard.make_project("", json!({}));
            for command in ["bake", "export-ragdoll"] {
                let output = yard.output(command, &format!("{command}.glb"));
                assert!(
                    output.holds(&picture) && !output.holds(b"SECRET"),
                    "{uri}, {is_in_a_buffer}, {command}"
                );
            }
        }
    }
}

#[test]
fn an_fbx_files_outside_texture_follows_the_same_rule() {
    let whole = std::fs::read(case("red_green.png")).unwrap();
    // Its header is sound, and that is all that opening a rig looks at.
    let header = whole.windows(4).position(|window| window == b"IDAT").unwrap() + 4;
    for (bytes, is_image) in [(whole.clone(), true), ([&whole[..header], &secret()].concat(), false)] {
        let yard = Yard::with("plain.gltf");
        let file = yard.write("../far/skin.png", &bytes);
        let fbx = std::fs::read_to_string(case("uv_set.fbx")).unwrap();
        yard.write("rig.fbx", fbx.replace("red_green.png", "../far/skin.png"));
        succeed(&yard.home(), "new rig.fbx -o x.tonus");
        let output = yard.output("bake", "out.glb");
        assert_eq!((output.holds(&bytes), output.warns("skin.png")), (is_image, !is_image));
        assert_eq!(output.report["outside_files"], if is_image { json!([file]) } else { json!([]) });
    }
}
