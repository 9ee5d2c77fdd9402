package output

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	_ "image/gif"  // a format that servers send
	_ "image/jpeg" // likewise
	_ "image/png"  // likewise

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // likewise
)

const (
	maxImagePixels = 40_000_000
	// previewSide is the longest side at which an image is kept for showing.
	previewSide = 1600
)

// decodeImage returns an image and its dimensions, or nil and the reason.
func decodeImage(data []byte) (image.Image, string) {
	data = withoutDamagedExtras(data)
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	dimensions := fmt.Sprintf("%d×%d", config.Width, config.Height)
	if err == nil && int64(config.Width)*int64(config.Height) > maxImagePixels {
		return nil, "At " + dimensions + " pixels this image is past the limit of 40 million for a preview."
	}
	var decoded image.Image
	if err == nil {
		decoded, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, "This image cannot be shown (" + err.Error() + "). PNG, JPEG, GIF and WebP can."
	}
	if side := max(config.Width, config.Height); side > previewSide {
		smaller := image.NewRGBA(image.Rect(0, 0, max(1, config.Width*previewSide/side), max(1, config.Height*previewSide/side)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Rect, decoded, decoded.Bounds(), draw.Src, nil)
		decoded = smaller
	}
	return decoded, dimensions
}

// withoutDamagedExtras drops the optional chunks of a PNG whose checksum is
// wrong. Browsers show such an image, and Go's decoder refuses it whole.
func withoutDamagedExtras(data []byte) []byte {
	const signature, framing, optional = "\x89PNG\r\n\x1a\n", 12, 0x20
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	kept := []byte(signature)
	for len(rest) >= framing {
		size := int64(binary.BigEndian.Uint32(rest)) + framing
		if size > int64(len(rest)) {
			break
		}
		if rest[4]&optional == 0 || crc32.ChecksumIEEE(rest[4:size-4]) == binary.BigEndian.Uint32(rest[size-4:]) {
			kept = append(kept, rest[:size]...)
		}
		rest = rest[size:]
	}
	return append(kept, rest...)
}
