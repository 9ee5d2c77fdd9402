//go:build linux

package main

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"os"
	"syscall"
)

var screenArea = image.Rect(0, 0, 1400, 900)

// screen is the live pixels of a virtual display: blue, green, red and an unused byte for each.
type screen struct {
	mapped, pixels []byte
	stride         int
}

// mapScreen maps the XWD file that Xvfb draws into.
func mapScreen(path string) (screen, error) {
	file, err := os.Open(path)
	if err != nil {
		return screen{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return screen{}, err
	}
	mapped, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return screen{}, err
	}
	const (
		headerSize   = 0 // these three are the indexes of header fields
		bytesPerLine = 12
		colors       = 19
		colorSize    = 12 // in bytes
	)
	field := func(index int) int { return int(binary.BigEndian.Uint32(mapped[4*index:])) }
	return screen{mapped, mapped[field(headerSize)+field(colors)*colorSize:], field(bytesPerLine)}, nil
}

func (s screen) scanline(area image.Rectangle, y int) []byte {
	return s.pixels[y*s.stride+4*area.Min.X : y*s.stride+4*area.Max.X]
}

// digest changes when the text in an area does.
func (s screen) digest(area image.Rectangle) (sum uint32) {
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		sum = crc32.Update(sum, crc32.IEEETable, s.scanline(area, y))
	}
	return sum
}

// textLines counts the bands of an area that have the many sharp edges of text.
func (s screen) textLines(area image.Rectangle) (count int) {
	const (
		contrast  = 40
		minEdges  = 6
		minHeight = 5
	)
	height := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pixels := s.scanline(area, y)
		edges := 0
		for green := 5; green < len(pixels) && edges < minEdges; green += 4 {
			if step := int(pixels[green]) - int(pixels[green-4]); max(step, -step) > contrast {
				edges++
			}
		}
		height++
		if edges < minEdges {
			height = 0
		} else if height == minHeight {
			count++
		}
	}
	return count
}

func (s screen) save(path string) error {
	picture := image.NewRGBA(screenArea)
	for y := range screenArea.Dy() {
		pixels := s.scanline(screenArea, y)
		for x := range screenArea.Dx() {
			picture.SetRGBA(x, y, color.RGBA{pixels[4*x+2], pixels[4*x+1], pixels[4*x], 255})
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture), file.Close())
}
