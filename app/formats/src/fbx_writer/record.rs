//! FBX's records, and the objects and connections that they make up.

use fbxcel::low::FbxVersion;
use fbxcel::low::v7400::{ArrayAttributeEncoding, AttributeValue};
use fbxcel::writer::v7400::binary::{FbxFooter, Result, Writer};
use glam::{DAffine3, DMat4, DVec3};
use std::io::Cursor;

/// Autodesk's reader accepts a file only if its id, its time of creation and its footer belong together.
const FILE_ID: &[u8] = b"\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FOOTER_ID: &[u8; 16] = b"\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
/// Numbers in the shortest array that is compressed.
const LONG_ARRAY: usize = 64;
/// Object 0 is the scene's root.
pub(super) const SCENE: Id = 0;

pub(super) type Id = i64;

#[derive(Clone)]
pub(super) struct Record {
    pub name: &'static str,
    values: Vec<AttributeValue>,
    children: Vec<Record>,
}

impl Record {
    pub fn new(name: &'static str) -> Self {
        Self { name, values: Vec::new(), children: Vec::new() }
    }

    pub fn value(mut self, value: impl Into<AttributeValue>) -> Self {
        self.values.push(value.into());
        self
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    fn write(&self, writer: &mut Writer<Cursor<Vec<u8>>>) -> Result<()> {
        let packed = |length: usize| (length >= LONG_ARRAY).then_some(ArrayAttributeEncoding::Zlib);
        let mut out = writer.new_node(self.name)?;
        for value in &self.values {
            match value {
                AttributeValue::Bool(it) => out.append_bool(*it),
                AttributeValue::I16(it) => out.append_i16(*it),
                AttributeValue::I32(it) => out.append_i32(*it),
                AttributeValue::I64(it) => out.append_i64(*it),
                AttributeValue::F32(it) => out.append_f32(*it),
                AttributeValue::F64(it) => out.append_f64(*it),
                AttributeValue::ArrBool(it) => {
                    out.append_arr_bool_from_iter(packed(it.len()), it.iter().copied())
                }
                AttributeValue::ArrI32(it) => {
                    out.append_arr_i32_from_iter(packed(it.len()), it.iter().copied())
                }
                AttributeValue::ArrI64(it) => {
                    out.append_arr_i64_from_iter(packed(it.len()), it.iter().copied())
                }
                AttributeValue::ArrF32(it) => {
                    out.append_arr_f32_from_iter(packed(it.len()), it.iter().copied())
                }
                AttributeValue::ArrF64(it) => {
                    out.append_arr_f64_from_iter(packed(it.len()), it.iter().copied())
                }
                AttributeValue::Binary(it) => out.append_binary_direct(it),
                AttributeValue::String(it) => out.append_string_direct(it),
            }?;
        }
        self.children.iter().try_for_each(|child| child.write(writer))?;
        writer.close_node()
    }
}

/// A record with one value.
pub(super) fn field(name: &'static str, value: impl Into<AttributeValue>) -> Record {
    Record::new(name).value(value)
}

pub(super) fn matrix(name: &'static str, matrix: DAffine3) -> Record {
    field(name, DMat4::from(matrix).to_cols_array().to_vec())
}

pub(super) fn properties(list: impl IntoIterator<Item = Record>) -> Record {
    Record::new("Properties70").with(list)
}

/// A property's type, its subtype, and `A` if it can be animated.
pub(super) type Type = [&'static str; 3];
pub(super) const INT: Type = ["int", "Integer", ""];
pub(super) const ENUM: Type = ["enum", "", ""];
pub(super) const DOUBLE: Type = ["double", "Number", ""];
pub(super) const NUMBER: Type = ["Number", "", "A"];
pub(super) const TIME: Type = ["KTime", "Time", ""];
pub(super) const TEXT: Type = ["KString", "", ""];

pub(super) fn property(name: &str, kind: Type, value: impl Into<AttributeValue>) -> Record {
    kind.into_iter().fold(field("P", name), Record::value).value(value)
}

pub(super) fn vector_property(name: &str, kind: Type, vector: DVec3) -> Record {
    property(name, kind, vector.x).value(vector.y).value(vector.z)
}

#[derive(Clone, Default)]
pub(super) struct Objects {
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Objects {
    /// `kind` is the object's record, its class and its subclass.
    pub fn add(
        &mut self,
        [record, class, subclass]: Type,
        name: &str,
        contents: impl IntoIterator<Item = Record>,
    ) -> Id {
        let id = self.objects.len() as Id + 1;
        // Two control characters part a name from its class.
        let name = format!("{}\0\u{1}{class}", name.replace('\0', ""));
        self.objects.push(field(record, id).value(name).value(subclass).with(contents));
        id
    }

    pub fn connect(&mut self, child: Id, parent: Id) {
        self.connections.push(field("C", "OO").value(child).value(parent));
    }

    pub fn connect_to_property(&mut self, child: Id, parent: Id, property: &str) {
        self.connections.push(field("C", "OP").value(child).value(parent).value(property));
    }

    /// How many there are of each kind, with the global settings.
    fn definitions(&self) -> Record {
        let mut counts = std::collections::BTreeMap::from([("GlobalSettings", 1)]);
        self.objects.iter().for_each(|object| *counts.entry(object.name).or_default() += 1);
        let kinds =
            counts.iter().map(|(kind, count)| field("ObjectType", *kind).with([field("Count", *count)]));
        Record::new("Definitions")
            .with([field("Version", 100), field("Count", counts.values().sum::<i32>())])
            .with(kinds)
    }

    /// The whole file, as binary 7.4.
    pub fn into_file(
        self,
        creator: &str,
        settings: Record,
        document: Record,
        takes: Record,
    ) -> Result<Vec<u8>> {
        let stamp = ["Version", "Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"];
        let stamp =
            stamp.into_iter().zip([1000, 1970, 1, 1, 10, 0, 0, 0]).map(|(name, value)| field(name, value));
        let header = Record::new("FBXHeaderExtension").with([
            field("FBXHeaderVersion", 1003),
            field("FBXVersion", 7400),
            field("EncryptionType", 0),
            Record::new("CreationTimeStamp").with(stamp),
            field("Creator", creator),
        ]);
        let records = [
            header,
            field("FileId", FILE_ID),
            field("CreationTime", CREATION_TIME),
            field("Creator", "Tonus"),
            settings,
            Record::new("Documents").with([field("Count", 1), document]),
            Record::new("References"),
            self.definitions(),
            Record::new("Objects").with(self.objects),
            Record::new("Connections").with(self.connections),
            takes,
        ];
        let mut writer = Writer::new(Cursor::new(Vec::new()), FbxVersion::V7_4)?;
        records.iter().try_for_each(|record| record.write(&mut writer))?;
        Ok(writer.finalize(&FbxFooter { unknown1: Some(FOOTER_ID), ..FbxFooter::default() })?.into_inner())
    }
}
