//! Tells a recording in which someone may speak from silence, hum and hiss.

pub(super) const SAMPLE_RATE: usize = 16_000;
const HEADER_BYTES: usize = 44;
/// 50 ms, of two bytes a sample.
const FRAME_BYTES: usize = SAMPLE_RATE / 20 * 2;
/// About 60 dB below full scale.
const QUIETEST_SPEECH: f64 = 30.0;
/// Syllables rise this far above the pauses between them, and a steady noise does not.
const MIN_RISE: f64 = 1.6;
/// A click is shorter.
const MIN_LOUD_FRAMES: usize = 3;

/// `wav` has one channel of 16-bit samples.
pub(super) fn may_hold_speech(wav: &[u8]) -> bool {
    let samples = wav.get(HEADER_BYTES..).unwrap_or_default();
    let (frames, _) = samples.as_chunks::<FRAME_BYTES>();
    let mut levels: Vec<f64> = frames.iter().map(|frame| level(frame)).collect();
    if levels.len() < MIN_LOUD_FRAMES {
        return false;
    }
    levels.sort_by(f64::total_cmp);
    let background = levels[levels.len() / 10];
    let loud = levels[levels.len() - MIN_LOUD_FRAMES];
    loud > QUIETEST_SPEECH && loud > background * MIN_RISE
}

/// The root of the mean square.
fn level(frame: &[u8]) -> f64 {
    let (samples, _) = frame.as_chunks();
    let mut sum = 0.0;
    for sample in samples {
        sum += f64::from(i16::from_le_bytes(*sample)).powi(2);
    }
    (sum / samples.len() as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each number is the level of one frame.
    fn wav(levels: &[i16]) -> Vec<u8> {
        let mut bytes = vec![0; HEADER_BYTES];
        for level in levels {
            bytes.extend(level.to_le_bytes().repeat(FRAME_BYTES / 2));
        }
        bytes
    }

    #[test]
    fn only_a_sound_that_rises_and_lasts_may_be_speech() {
        assert!(may_hold_speech(&wav(&[2, 90, 200, 80, 3])));
        assert!(may_hold_speech(&wav(&[900, 2000, 3000, 2000, 950])));
        assert!(!may_hold_speech(&wav(&[0, 20, 25, 20, 0])));
        assert!(!may_hold_speech(&wav(&[900, 1000, 1100, 1000, 950])));
        assert!(!may_hold_speech(&wav(&[0, 0, 30_000, 0, 0])));
        assert!(!may_hold_speech(&wav(&[])));
    }
}
