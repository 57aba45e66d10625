//! Small files of each format.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub const BVH: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Arm
  {
    OFFSET 0 2 0
    CHANNELS 3 Xrotation Zrotation Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 10 0 0 0 0 0 0 0
1 10 0 0 0 0 90 90 0
2 10.5 0 90 90 0 0 0 0
";

/// Z up and in inches. `Arm` is 10 above `Root` and carries a rigid quad; in a take from 1 s to 2 s, `Root`
/// moves 20 along X.
pub const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
	FBXVersion: 7400
}
GlobalSettings:  {
	Properties70:  {
		P: "UpAxis", "int", "Integer", "",2
		P: "UpAxisSign", "int", "Integer", "",1
		P: "FrontAxis", "int", "Integer", "",1
		P: "FrontAxisSign", "int", "Integer", "",-1
		P: "CoordAxis", "int", "Integer", "",0
		P: "CoordAxisSign", "int", "Integer", "",1
		P: "UnitScaleFactor", "double", "Number", "",2.54
	}
}
Objects:  {
	NodeAttribute: 10, "NodeAttribute::", "LimbNode" {
	}
	NodeAttribute: 11, "NodeAttribute::", "LimbNode" {
	}
	Model: 1, "Model::Root", "LimbNode" {
	}
	Model: 2, "Model::Arm", "LimbNode" {
		Properties70:  {
			P: "Lcl Translation", "Lcl Translation", "", "A",0,0,10
		}
	}
	Model: 3, "Model::Shield", "Mesh" {
		Properties70:  {
			P: "RotationPivot", "Vector3D", "Vector", "",10,0,0
			P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,180
		}
	}
	Geometry: 4, "Geometry::", "Mesh" {
		Vertices: *12 {
			a: 0,0,0,1,0,0,1,1,0,0,1,0
		}
		PolygonVertexIndex: *4 {
			a: 0,1,2,-4
		}
	}
	Material: 12, "Material::Paint", "" {
		Properties70:  {
			P: "DiffuseColor", "Color", "", "A",1,0.5,0
		}
	}
	Texture: 13, "Texture::Paint", "" {
		RelativeFilename: "D:\art\paint.png"
	}
	AnimationStack: 5, "AnimStack::Slide", "" {
		Properties70:  {
			P: "LocalStart", "KTime", "Time", "",46186158000
			P: "LocalStop", "KTime", "Time", "",92372316000
		}
	}
	AnimationLayer: 6, "AnimLayer::Base", "" {
	}
	AnimationCurveNode: 7, "AnimCurveNode::T", "" {
	}
	AnimationCurve: 8, "AnimCurve::", "" {
		KeyTime: *2 {
			a: 46186158000,92372316000
		}
		KeyValueFloat: *2 {
			a: 0,20
		}
		KeyAttrFlags: *1 {
			a: 4
		}
		KeyAttrDataFloat: *4 {
			a: 0,0,0,0
		}
		KeyAttrRefCount: *1 {
			a: 2
		}
	}
}
Connections:  {
	C: "OO",1,0
	C: "OO",2,1
	C: "OO",3,2
	C: "OO",4,3
	C: "OO",10,1
	C: "OO",11,2
	C: "OO",12,3
	C: "OP",13,12, "DiffuseColor"
	C: "OO",6,5
	C: "OO",7,6
	C: "OP",7,1, "Lcl Translation"
	C: "OP",8,7, "d|X"
}
"#;

/// [`FBX`] in the binary encoding, which has the same records.
pub fn binary_fbx() -> Vec<u8> {
    const END_OF_LIST: [u8; 13] = [0; 13];
    let mut file = [b"Kaydara FBX Binary  \0\x1a\0".as_slice(), &7400u32.to_le_bytes()].concat();
    let mut open: Vec<usize> = Vec::new();
    let close = |file: &mut Vec<u8>, start: usize| {
        let end = file.len() as u32;
        file[start..start + 4].copy_from_slice(&end.to_le_bytes());
    };
    let mut lines = FBX.lines().skip(1).map(str::trim);
    while let Some(line) = lines.next() {
        let Some((name, values)) = line.split_once(':') else {
            file.extend(END_OF_LIST);
            close(&mut file, open.pop().unwrap());
            continue;
        };
        let values = values.trim_end_matches('{').trim();
        let properties: Vec<Vec<u8>> = if values.starts_with('*') {
            let numbers: Vec<f64> =
                lines.next().unwrap()[3..].split(',').map(|n| n.parse().unwrap()).collect();
            lines.next();
            let header = [numbers.len(), 0, 8 * numbers.len()].map(|word| (word as u32).to_le_bytes());
            vec![
                [b"d", header.as_flattened()]
                    .concat()
                    .into_iter()
                    .chain(numbers.iter().flat_map(|n| n.to_le_bytes()))
                    .collect(),
            ]
        } else {
            values.split(',').map(str::trim).filter(|value| !value.is_empty()).map(fbx_property).collect()
        };
        let start = file.len();
        file.extend(
            [0, properties.len(), properties.concat().len()]
                .into_iter()
                .flat_map(|word| (word as u32).to_le_bytes()),
        );
        file.extend([&[name.len() as u8], name.as_bytes(), &properties.concat()].concat());
        if line.ends_with('{') && !values.starts_with('*') {
            open.push(start)
        } else {
            close(&mut file, start)
        }
    }
    file.extend(END_OF_LIST);
    file
}

fn fbx_property(value: &str) -> Vec<u8> {
    if let Ok(integer) = value.parse::<i64>() {
        return [b"L".as_slice(), &integer.to_le_bytes()].concat();
    }
    if let Ok(number) = value.parse::<f64>() {
        return [b"D".as_slice(), &number.to_le_bytes()].concat();
    }
    let text = value.trim_matches('"');
    let text = text.split_once("::").map_or(text.to_owned(), |(class, name)| format!("{name}\0\x01{class}"));
    [b"S".as_slice(), &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

pub fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(2, 2).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

/// A glTF document to which a test adds what it is about.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// `Root` with `Tip` 1 above it, a square skinned to `Root`, and a clip that slides `Root` 2 along X in 1 s.
    pub fn new() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "buffers": [{}]});
        let mut gltf = Self { json, buffer: Vec::new() };
        let attributes = json!({
            "POSITION": gltf.floats("VEC3", &SQUARE),
            "JOINTS_0": gltf.accessor("VEC4", 5121, 4, &[0; 16]),
            "WEIGHTS_0": gltf.floats("VEC4", &[[1.0, 0.0, 0.0, 0.0]; 4]),
        });
        let indices = gltf.accessor("SCALAR", 5121, 6, &[0, 1, 2, 2, 1, 3]);
        gltf.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices}]}]);
        gltf.json["nodes"] = json!([
            {"name": "Root", "children": [1]},
            {"name": "Tip", "translation": [0, 1, 0]},
            {"name": "Skin", "mesh": 0, "skin": 0},
        ]);
        gltf.json["skins"] = json!([{"joints": [0, 1]}]);
        gltf.animate("translation", "LINEAR", &[[0.0; 3], [2.0, 0.0, 0.0]]);
        gltf
    }

    /// Replaces the clip with one track on `Root`, keyed at 0 s and 1 s.
    pub fn animate(&mut self, path: &str, interpolation: &str, values: &[[f32; 3]]) {
        let (input, output) = (self.floats("SCALAR", &[[0.0], [1.0]]), self.floats("VEC3", values));
        self.json["animations"] = json!([{
            "name": "Slide",
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
        }]);
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape}),
        )
    }

    pub fn floats<const N: usize>(&mut self, shape: &str, items: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = items.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(shape, 5126, items.len(), &bytes)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// With the square's positions packed by meshopt, and a fallback buffer that does not exist.
    pub fn with_meshopt(mut self) -> Self {
        let packed = self.view(&meshopt::encode_vertex_buffer(&SQUARE).unwrap());
        let mut extension = self.json["bufferViews"][packed].clone();
        (extension["mode"], extension["count"], extension["byteStride"]) =
            ("ATTRIBUTES".into(), 4.into(), 12.into());
        let fallback = self.push("buffers", json!({"uri": "absent.bin"}));
        self.json["bufferViews"][0] =
            json!({"buffer": fallback, "extensions": {"EXT_meshopt_compression": extension}});
        self.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        self
    }

    /// With the square as Google's encoder compresses it.
    pub fn with_draco(mut self) -> Self {
        const SQUARE: &str = "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACSCSgQAAAAA/z8AAAAAAAAAAAAAAAAAAAAAgD8O";
        let view = self.view(&BASE64_STANDARD.decode(SQUARE).unwrap());
        self.primitive()["extensions"]["KHR_draco_mesh_compression"] =
            json!({"bufferView": view, "attributes": {"POSITION": 0}});
        self.json["accessors"][0]["bufferView"] = Value::Null;
        self.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
        self
    }

    /// The file, with its buffer at `uri`.
    pub fn text_with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }

    pub fn text(&self) -> String {
        self.text_with_uri(&data_uri(&self.buffer))
    }
}

/// One text as editors and platforms save it.
pub fn spellings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', " \n\n"),
        text.replace("  ", "\t"),
        format!("\n\n{}", text.trim_end()),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}
