package output

import (
	"bytes"
	"encoding/binary"
	"errors"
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
	// maxResultPixels bounds the images of one result together, since a few KB can decode to millions of pixels.
	maxResultPixels = 60_000_000
	// previewSide is the longest side at which an image is kept for showing.
	previewSide = 1600
)

// previewer decodes the images and renders the Markdown of one result.
type previewer struct {
	decodedPixels int64
	parsedBytes   int
}

// FullImage decodes a block's image at its own size, which is slow for a large one.
func (b Block) FullImage() image.Image {
	if b.Image.Bounds().Size() == b.ImageSize {
		return b.Image
	}
	full, _, _ := image.Decode(bytes.NewReader(dropDamagedChunks(b.Data))) // it was decoded for the preview
	return full
}

// decode decodes an image, scaled down to previewSide. It also returns the image's own size.
func (p *previewer) decode(data []byte) (image.Image, image.Point, error) {
	const undecodable = "this image cannot be shown (%w). The supported formats are PNG, JPEG, GIF and WebP"
	data = dropDamagedChunks(data)
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	size := image.Pt(config.Width, config.Height)
	if err != nil {
		return nil, size, fmt.Errorf(undecodable, err)
	}
	pixels := int64(size.X) * int64(size.Y)
	if pixels > maxImagePixels {
		return nil, size, fmt.Errorf("no preview: %d×%d is past the limit of 40 million pixels", size.X, size.Y)
	}
	if p.decodedPixels+pixels > maxResultPixels {
		return nil, size, errors.New("no preview: this result's images are past the limit of 60 million pixels together")
	}
	p.decodedPixels += pixels
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, size, fmt.Errorf(undecodable, err)
	}
	side := max(size.X, size.Y)
	if side <= previewSide {
		return decoded, size, nil
	}
	smaller := image.NewRGBA(image.Rect(0, 0, max(1, size.X*previewSide/side), max(1, size.Y*previewSide/side)))
	draw.ApproxBiLinear.Scale(smaller, smaller.Rect, decoded, decoded.Bounds(), draw.Src, nil)
	return smaller, size, nil
}

// dropDamagedChunks drops the optional chunks of a PNG whose checksum is
// wrong. Browsers show such an image, and Go's decoder refuses it whole.
func dropDamagedChunks(data []byte) []byte {
	const (
		signature = "\x89PNG\r\n\x1a\n"
		framing   = 12   // a chunk's length, type and checksum
		optional  = 0x20 // the bit in its type's first letter
	)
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
