"""Words, trees and drafts of sentences. Nothing here imports from another folder."""
