//! Shares the main area among a view's panels. Those that do not fit go on further pages.

use crate::report::Figure;
use crate::view::widgets::{Painter, natural_height, natural_width};
use ratatui::layout::Rect;

const BORDER: usize = 2;
const ANY: usize = 10_000;

/// The least room that a panel is of use in, and the most that it has a use for. Borders count.
#[derive(Clone, Copy)]
pub struct Need {
    width: [usize; 2],
    /// The middle one shows every row, without the cells' notes.
    height: [usize; 3],
}

impl Need {
    pub fn of(figure: &Figure, width: usize, painter: &Painter) -> Self {
        match figure {
            Figure::Chart(chart) => {
                let least = chart.size.map_or(7, |(_, lines)| (lines + BORDER).min(12));
                Self { width: [24, ANY], height: [least, ANY, ANY] }
            }
            Figure::Grid(grid) => {
                let (wide, (plain, noted)) = (natural_width(grid, painter) + BORDER, natural_height(grid));
                let wide = wide.max(painter.width(&grid.title).min(30) + 6);
                let kept = grid.least_rows.saturating_sub(grid.rows.len);
                let [plain, noted] = [plain, noted].map(|lines| (lines + kept).min(ANY) + BORDER);
                Self { width: [wide.min(44), wide], height: [plain.min(7), plain, noted] }
            }
            Figure::Text(_, paragraphs) => {
                let lines = paragraphs
                    .iter()
                    .take(100)
                    .map(|paragraph| painter.wrapped(paragraph, width.saturating_sub(4)).len());
                let tall = lines.sum::<usize>().max(1) + BORDER;
                Self { width: [36, ANY], height: [tall.min(6), tall, tall] }
            }
        }
    }
}

/// Splits items into runs whose sizes add up to no more than `room`, unless one alone is more.
fn runs<T>(items: Vec<T>, room: usize, size: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let mut runs: Vec<Vec<T>> = Vec::new();
    for item in items {
        match runs.last_mut() {
            Some(run) if run.iter().map(&size).sum::<usize>() + size(&item) <= room => run.push(item),
            _ => runs.push(vec![item]),
        }
    }
    runs
}

/// Raises the smallest size that wants more, one at a time. The first counts as smaller, being the main one.
fn grow(sizes: &mut [usize], room: usize, most: impl Fn(usize) -> usize) {
    for _ in sizes.iter().sum()..room {
        let wanting = (0..sizes.len()).filter(|&index| sizes[index] < most(index));
        let Some(index) = wanting.min_by_key(|&index| sizes[index] * if index == 0 { 2 } else { 3 }) else {
            return;
        };
        sizes[index] += 1;
    }
}

/// Places the page that holds panel `focused`. `bands` holds indices into `needs`.
/// Unless it `fills`, room that no panel has a use for is left over at the bottom.
pub fn place(
    bands: Vec<Vec<usize>>,
    needs: &[Need],
    focused: usize,
    area: Rect,
    fills: bool,
) -> Vec<(usize, Rect)> {
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    let rows: Vec<_> =
        bands.into_iter().flat_map(|band| runs(band, width, |&panel| needs[panel].width[0])).collect();
    let tall =
        |row: &[usize], level: usize| row.iter().map(|&panel| needs[panel].height[level]).max().unwrap_or(0);
    let Some(holder) = rows.iter().position(|row| row.contains(&focused)) else { return Vec::new() };
    let least =
        |range: &std::ops::Range<usize>| rows[range.clone()].iter().map(|row| tall(row, 0)).sum::<usize>();
    let pages = runs((0..rows.len()).collect(), height, |&row| tall(&rows[row], 0));
    let mut page =
        pages.iter().find(|page| page.contains(&holder)).map_or(0..0, |page| page[0]..page[0] + page.len());
    // A page with room to spare keeps the end of the one before.
    while page.start > 0 && least(&(page.start - 1..page.end)) <= height {
        page.start -= 1;
    }
    let page = &rows[page];

    let mut heights: Vec<usize> = page.iter().map(|row| tall(row, 0).min(height)).collect();
    grow(&mut heights, height, |index| tall(&page[index], 1).min(height / (page.len() + 1)));
    grow(
        &mut heights,
        height,
        |index| if tall(&page[index], 1) < height { tall(&page[index], 1) } else { 0 },
    );
    for (index, row) in page.iter().enumerate() {
        // Notes are shown for all rows or for none.
        let added = tall(row, 2).saturating_sub(heights[index]);
        if heights.iter().sum::<usize>() + added <= height {
            heights[index] += added;
        }
    }
    grow(&mut heights, height, |index| tall(&page[index], 1));
    grow(&mut heights, height, |index| if fills && index + 1 == page.len() { ANY } else { 0 });

    let mut placed = Vec::new();
    let mut y = area.y;
    for (row, height) in page.iter().zip(heights) {
        let mut widths: Vec<usize> = row.iter().map(|&panel| needs[panel].width[0].min(width)).collect();
        grow(&mut widths, width, |index| needs[row[index]].width[1]);
        grow(&mut widths, width, |_| ANY);
        let mut x = area.x;
        for (&panel, width) in row.iter().zip(widths) {
            placed.push((panel, Rect::new(x, y, width as u16, height as u16)));
            x += width as u16;
        }
        y += height as u16;
    }
    placed
}
