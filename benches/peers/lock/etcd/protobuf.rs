//! As much of protobuf as these few messages need.

/// For a value shorter than 128 bytes.
pub fn bytes_field(number: u8, value: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2, value.len() as u8], value].concat()
}

/// The values of the field `number`. An integer stays encoded.
pub fn fields(mut message: &[u8], number: u8) -> Vec<&[u8]> {
    let mut values = Vec::new();
    while let Some(&tag) = message.split_off_first() {
        let end = message.iter().position(|byte| byte & 0x80 == 0).unwrap();
        let mut value = message.split_off(..=end).unwrap();
        if tag & 7 == 2 {
            let length = value.iter().rfold(0, |high, byte| high << 7 | usize::from(byte & 0x7f));
            value = message.split_off(..length).unwrap();
        }
        values.extend((tag >> 3 == number).then_some(value));
    }
    values
}
