package perceptron

// rowSums has a sum of stored bytes for each class.
type rowSums [MaxClasses]uint16

// sumRowsInWords sums the rows at the offsets, eight classes at a time, as two
// words of four 16-bit lanes. It leaves rubbish beyond the last class.
func sumRowsInWords(sums *rowSums, classes int, weights []byte, offsets []uint32) {
	for class := 0; class < classes; class += 8 {
		var even, odd uint64
		for _, offset := range offsets {
			w := le.Uint64(weights[int(offset)+class:])
			even += w & (lanes * 0xFF)
			odd += w >> 8 & (lanes * 0xFF)
		}
		*(*[8]uint16)(sums[class:]) = [8]uint16{
			uint16(even), uint16(odd), uint16(even >> 16), uint16(odd >> 16),
			uint16(even >> 32), uint16(odd >> 32), uint16(even >> 48), uint16(odd >> 48),
		}
	}
}
