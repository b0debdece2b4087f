package sops

// combineShares puts a data key together that sops has split among key groups, by Shamir's scheme over the field of AES.
// Each share holds a point of one polynomial for each byte of the key, and ends in the x of those points.
func combineShares(shares [][]byte) []byte {
	key := make([]byte, dataKeyBytes)
	for i, share := range shares {
		// This is Lagrange's basis polynomial of the share, at 0.
		weight := byte(1)
		for j, other := range shares {
			if j != i {
				weight = multiply(weight, multiply(other[dataKeyBytes], inverse(other[dataKeyBytes]^share[dataKeyBytes])))
			}
		}
		for at := range key {
			key[at] ^= multiply(weight, share[at])
		}
	}
	return key
}

// multiply has no branch on its arguments, since one of them is secret.
func multiply(a, b byte) (product byte) {
	const modulus = 0x1b
	for range 8 {
		product ^= a & -(b & 1)
		a, b = a<<1^modulus&-(a>>7), b>>1
	}
	return product
}

// inverse uses that the 255th power of any element but 0 is 1.
func inverse(a byte) byte {
	power := byte(1)
	for range 254 {
		power = multiply(power, a)
	}
	return power
}
