//! Little-endian numbers and LZS streams, read with bounds checks.

use super::{Reading, Refusal, damaged};

/// The size of the console's memory. No real stream unpacks to more.
const MAX_UNPACKED: usize = 2 << 20;
const RING: usize = 4096;
const RING_START: usize = 0xFEE;

/// Bytes from the disc, with a name for messages.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    bytes: &'a [u8],
    name: &'a str,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(bytes: &'a [u8], name: &'a str) -> Self {
        Bytes { bytes, name }
    }

    /// `problem` follows the name in a sentence.
    pub(super) fn fault(self, problem: &str) -> Refusal {
        damaged(format_args!("{} {problem}", self.name))
    }

    fn overrun(self) -> Refusal {
        self.fault("is cut short, or points outside itself")
    }

    /// Everything from `at` on.
    pub(super) fn skip(self, at: usize) -> Reading<Self> {
        Ok(Bytes { bytes: self.bytes.get(at..).ok_or_else(|| self.overrun())?, ..self })
    }

    /// Everything from the offset that the u32 at `at` holds.
    pub(super) fn follow(self, at: usize) -> Reading<Self> {
        self.skip(self.u32(at)?)
    }

    pub(super) fn slice(self, at: usize, length: usize) -> Reading<&'a [u8]> {
        self.skip(at)?.bytes.get(..length).ok_or_else(|| self.overrun())
    }

    pub(super) fn part(self, at: usize, length: usize) -> Reading<Self> {
        Ok(Bytes { bytes: self.slice(at, length)?, ..self })
    }

    pub(super) fn array<const N: usize>(self, at: usize) -> Reading<[u8; N]> {
        self.skip(at)?.bytes.first_chunk().copied().ok_or_else(|| self.overrun())
    }

    pub(super) fn u8(self, at: usize) -> Reading<u8> {
        self.array(at).map(u8::from_le_bytes)
    }

    pub(super) fn u16(self, at: usize) -> Reading<u16> {
        self.array(at).map(u16::from_le_bytes)
    }

    pub(super) fn u16s<const N: usize>(self, at: usize) -> Reading<[u16; N]> {
        let (pairs, _) = self.slice(at, 2 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| u16::from_le_bytes(pairs[index])))
    }

    pub(super) fn u24(self, at: usize) -> Reading<usize> {
        self.array(at).map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]) as usize)
    }

    pub(super) fn u32(self, at: usize) -> Reading<usize> {
        self.array(at).map(|word| u32::from_le_bytes(word) as usize)
    }

    /// The bytes before the first NUL.
    pub(super) fn text(self) -> &'a [u8] {
        self.bytes.split(|byte| *byte == 0).next().unwrap_or_default()
    }

    /// Unpacks a u32 size and the LZS stream after it.
    pub(super) fn unpack_sized(self) -> Reading<Vec<u8>> {
        self.skip(4)?.unpack(self.u32(0)?)
    }

    /// Unpacks an LZS stream, which has no end mark.
    pub(super) fn unpack(self, size: usize) -> Reading<Vec<u8>> {
        if size > MAX_UNPACKED {
            return Err(self.fault("claims to be larger than the console's memory"));
        }
        // The ring holds the latest output, which the stream's copies refer back to.
        let mut ring = [0; RING];
        let mut output = Vec::with_capacity(size);
        let mut input = self.bytes.iter();
        let mut next = || input.next().map(|byte| usize::from(*byte)).ok_or_else(|| self.overrun());
        // Each flag says whether the next item is a literal byte (1) or a copy (0). A set bit above the eight flags
        // marks when they have run out.
        let mut flags = 1;
        while output.len() < size {
            if flags == 1 {
                flags = next()? | 0x100;
            }
            let first = next()?;
            let (from, length) = if flags & 1 == 1 {
                (None, 1)
            } else {
                let second = next()?;
                (Some(first + 256 * (second / 16)), second % 16 + 3)
            };
            for step in 0..length.min(size - output.len()) {
                let byte = from.map_or(first as u8, |from| ring[(from + step) % RING]);
                ring[(RING_START + output.len()) % RING] = byte;
                output.push(byte);
            }
            flags >>= 1;
        }
        Ok(output)
    }
}
