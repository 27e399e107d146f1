"""Words from pictures, with the PP-OCR networks that RapidOCR's wheel carries."""
