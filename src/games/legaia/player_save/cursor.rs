//! Reading a save's bytes in order. Each method gives `None` if the bytes run out.

pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    /// Starts at `offset`. Past the end there is nothing to read.
    pub(super) fn at(bytes: &'a [u8], offset: usize) -> Cursor<'a> {
        Cursor { rest: bytes.get(offset..).unwrap_or_default() }
    }

    pub(super) fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub(super) fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn i32(&mut self) -> Option<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// As many bytes as the byte before them says.
    pub(super) fn short_run(&mut self) -> Option<&'a [u8]> {
        let length = self.u8()?;
        self.take(length.into())
    }

    /// As many bytes as the u16 before them says.
    pub(super) fn run(&mut self) -> Option<&'a [u8]> {
        let length = self.u16()?;
        self.take(length.into())
    }

    /// A [`Cursor::run`] of UTF-8.
    pub(super) fn text(&mut self) -> Option<String> {
        str::from_utf8(self.run()?).ok().map(str::to_owned)
    }

    /// A u16 count, and that many entries.
    pub(super) fn list<T>(&mut self, mut read_entry: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.u16()?).map(|_| read_entry(self)).collect()
    }

    /// `count` pairs of an item's id and its count.
    pub(super) fn pairs(&mut self, count: usize) -> Option<Vec<(u8, u8)>> {
        (0..count).map(|_| Some((self.u8()?, self.u8()?))).collect()
    }
}

/// ASCII that a 0 may end early.
pub(super) fn name_in(bytes: &[u8]) -> String {
    let name = bytes.split(|byte| *byte == 0).next().unwrap_or_default();
    name.escape_ascii().to_string().replace("\\'", "'")
}
