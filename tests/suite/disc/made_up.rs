//! A small image with the retail disc's layout, and figures that are all invented.

pub const SECTOR: usize = 2048;
pub const RAW_SECTOR: usize = 2352;
pub const DATA_OFFSET: usize = 24;
const BASE: usize = 0x8007_0000;

/// Bytes that grow to hold whatever is put in them.
#[derive(Clone, Default)]
pub struct Block(pub Vec<u8>);

impl Block {
    pub fn put(&mut self, at: usize, bytes: impl AsRef<[u8]>) -> &mut Block {
        let end = at + bytes.as_ref().len();
        self.0.resize(self.0.len().max(end), 0);
        self.0[at..end].copy_from_slice(bytes.as_ref());
        self
    }

    pub fn u16s(&mut self, at: usize, numbers: &[u16]) -> &mut Block {
        self.put(at, Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())))
    }

    fn u32s(&mut self, at: usize, numbers: &[usize]) -> &mut Block {
        self.put(at, Vec::from_iter(numbers.iter().flat_map(|number| (*number as u32).to_le_bytes())))
    }

    fn animation(&mut self, at: usize, powers: [u8; 4], frames: [u8; 4], cost: u8, status: u8) -> &mut Block {
        self.put(at, powers).put(at + 0x10, frames).put(at + 0x74, [cost]).put(at + 0x7A, [status])
    }

    /// As an LZS stream, in which a run of one byte is a copy that overlaps itself.
    fn packed(&self) -> Vec<u8> {
        let (mut codes, mut at) = (Vec::new(), 0);
        while at < self.0.len() {
            let run = self.0[at..].iter().take(18).take_while(|byte| at > 0 && **byte == self.0[at - 1]).count();
            let from = (0xFEE + at - 1) % 4096;
            codes.push(if run < 3 { vec![self.0[at]] } else { vec![from as u8, (from / 256 * 16 + run - 3) as u8] });
            at += if run < 3 { 1 } else { run };
        }
        let flags =
            |eight: &[Vec<u8>]| eight.iter().rev().fold(0, |flags, code| flags << 1 | u8::from(code.len() == 1));
        codes.chunks(8).flat_map(|eight| [vec![flags(eight)], eight.concat()].concat()).collect()
    }

    fn sized(&mut self, at: usize, inner: &Block) -> &mut Block {
        self.u32s(at, &[inner.0.len()]).put(at + 4, inner.packed())
    }

    /// Adds a file at the next free sector, and gives that sector.
    fn append(&mut self, file: &Block) -> usize {
        let sector = self.0.len().div_ceil(SECTOR);
        self.put(sector * SECTOR, &file.0);
        self.0.resize(self.0.len().next_multiple_of(SECTOR), 0);
        sector
    }
}

fn monster() -> Block {
    let mut block = Block::default();
    block.u32s(0, &[0x400]).put(0x400, "Made-up Fly\0").u16s(0x0C, &[321, 50, 40, 33, 11, 12, 13, 14]);
    block.put(0x1D, [2, 0, 20, 1, 0x28, 1, 0]).put(0x3E, [1, 45]).u16s(0x44, &[77, 88]).put(0x48, [119, 12, 6]);
    block.u32s(0x4C, &[0x80, 0x84, 0x88, 0x100, 0x200, 0x300]).put(0x80, [0x23, 0, 0, 0, 0x0B, 0, 0, 0, 0x23]);
    block.animation(0x100, [0x0D, 0x1D, 0x18, 0x18], [4, 9, 0, 7], 25, 3);
    block.animation(0x200, [0x18, 0, 0, 0], [4, 0, 0, 0], 0xFF, 0);
    block.animation(0x300, [0x17, 0, 0, 0], [4, 0, 0, 0], 20, 1);
    block
}

fn hero() -> Block {
    let (mut file, mut main, mut gear) = (Block::default(), Block::default(), Block::default());
    main.u32s(0x58, &[0x60]).u32s(0x60, &[12]).put(0x64 + 12 * 0xD0, [0]);
    main.animation(0x64 + 11 * 0xD0 + 0x24, [0x16, 0x1F, 0, 0], [3, 6, 0, 0], 0, 0);
    gear.u32s(4, &[0x10, 0x90]).animation(0x10, [0x17; 4], [1; 4], 31, 0).animation(0x90, [0x1E; 4], [1; 4], 29, 0);
    file.u32s(0, &[0x4000]).sized(0x0C, &main).sized(0x8000, &gear);
    file.u32s(0x4000, &[0, 0, 1, 0, 0, 1, 34, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
    file
}

/// One group of two regions, at rates 20 and 31, which reach the first three of four formations.
fn scene() -> Block {
    let formations = [[0, 0, 0, 1, 1, 0], [0; 6], [0, 0, 0, 2, 1, 4], [1, 0, 0, 1, 75, 0]].concat();
    let regions = [[0, 0, 9, 9, 20, 0, 0, 2], [0, 0, 9, 9, 31, 0, 1, 2]].concat();
    let section = [&[6, 4, 8, 4], &formations[..], &[1, 0xFF, 0xFF, 2, 0, 2], &regions].concat();
    let mut file = Block::default();
    file.u16s(0x22, &[1, 0, 0]).put(0x28, [2]).put(0x30, [section.len() as u8]).put(0x33, &section);
    file.put(0x33 + section.len(), [0; 15]);
    file
}

/// The parts of an image, for a test to change before it is built.
pub struct Disc {
    pub boot_line: &'static str,
    pub monster: Block,
}

impl Default for Disc {
    fn default() -> Disc {
        Disc { boot_line: "BOOT = cdrom:SCUS_942.54;1\r\n", monster: monster() }
    }
}

fn executable() -> Block {
    let (mut file, at) = (Block::default(), |address: usize| address - BASE + 0x800);
    file.put(0, "PS-X EXE").u32s(0x18, &[BASE, 0x9000]).put(0x97FF, [0]);
    for id in 0..=0xBC {
        file.put(at(0x8007_54C8) + 12 * id, [0x32, 0, 0x44, 9]);
    }
    file.put(at(0x8007_54C8) + 12 * 0x28, [0x14, 0, 0x64, 7]).put(at(0x8007_54C8) + 12 * 0x2E, [0, 1, 4, 8]);
    file.u16s(at(0x8007_655C), &[111, 222, 333]).u16s(at(0x8007_656C), &[10, 20, 30, 40, 50, 60, 70, 80]);
    file.put(at(0x8007_69CC), [96; 3 * 98]).put(at(0x8007_7828) + 2, [35, 120]);
    (1..=98).for_each(|level| _ = file.u16s(at(0x8007_0A2C) + 0x28 * level, &[500]));
    for hero in 0..3 {
        file.u16s(at(0x8007_8C4C) + 26 * hero, &[100; 8]);
        (0..8).for_each(|stat| _ = file.u16s(at(0x8007_6918) + 0x3C * hero + 6 * stat, &[100, 400, 0x0102]));
    }
    file
}

impl Disc {
    fn archive(&self) -> Block {
        let [mut bundle, mut chunks, mut monsters, mut battle, mut archive] = <[Block; 5]>::default();
        bundle.u32s(0, &[6, 0, 1 << 24, 56, 3 << 24 | scene().0.len(), 56]).put(56, scene().packed());
        chunks.u32s(0, &[1 << 24 | 6, 0, 3 << 24 | scene().0.len()]).put(12, scene().0);
        monsters.sized(0, &self.monster);
        battle.put(0x2664B + 0x28, [2]).u16s(0x26744 + 2 * 26, &[123]).put(0x26BD0, [100; 64]);
        battle.put(0x26C50, [90; 24]).put(0x26C68, [1, 2, 3]);
        let entries =
            [(4, bundle), (10, chunks), (863, hero()), (864, hero()), (865, hero()), (867, monsters), (898, battle)];
        archive.put(3 * SECTOR - 1, [0]);
        for number in 0..=1233 {
            let entry = entries.iter().find(|(at, _)| *at == number).map(|(_, entry)| entry);
            let start = archive.append(entry.unwrap_or(&Block::default()));
            archive.u32s(4 * (number + 4), &[start]);
        }
        archive
    }

    pub fn image(&self) -> Vec<u8> {
        let files = [
            ("CDNAME.TXT;1", Block("#define cave01 3\r\n#define vell 12\r\n#define other 14\r\n".into())),
            ("PROT.DAT;1", self.archive()),
            ("SCUS_942.54;1", executable()),
            ("SYSTEM.CNF;1", Block(self.boot_line.into())),
        ];
        let (mut volume, root) = (Block::default(), 17 * SECTOR);
        volume.put(16 * SECTOR, "\x01CD001").u32s(16 * SECTOR + 158, &[17, 0, SECTOR]).put(root, [0; SECTOR]);
        for (at, (name, file)) in (root..).step_by(48).zip(files) {
            let sector = volume.append(&file);
            volume
                .put(at, [48])
                .u32s(at + 2, &[sector, 0, file.0.len()])
                .put(at + 32, [name.len() as u8])
                .put(at + 33, name);
        }
        let mut image = Block::default();
        for (at, data) in (0..).step_by(RAW_SECTOR).zip(volume.0.chunks(SECTOR)) {
            image.put(at + RAW_SECTOR - 1, [0]).put(at + 1, [0xFF; 10]).put(at + DATA_OFFSET, data);
        }
        image.0
    }
}
