//! Files hold these values, so they must never change.

use tonus_formats::Fnv;

#[test]
fn the_hash_of_bytes_is_fnv_1a() {
    assert_eq!(Fnv::BITS_64.with(*b"foobar").value(), 0x8594_4171_f739_67e8);
    assert_eq!(Fnv::BITS_32.with(*b"foobar").value(), 0xbf9c_f968);
}

#[test]
fn a_word_takes_one_round() {
    assert_eq!(Fnv::BITS_64.with([1.0_f32.to_bits()]).value(), 0x2f63_bdaa_d481_b7df);
}
