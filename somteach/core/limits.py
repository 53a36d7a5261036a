"""Every limit on input. Each is far above classroom use; past it, input is refused at once."""

from somteach.core.errors import InputError

UNITS = 10_000
BATCH_UNITS = 4_096  # a batch step holds h for every pair of units
LATERAL_UNITS = 1_000  # in a Mexican hat network, which has a weight for every pair
STEPS = 10_000_000
SETTLING_STEPS = 10_000  # after which a Maxnet with no given length is stopped
FEATURES = 20_000
SAMPLES = 1_000_000
CATEGORIES = 100  # in a column that is encoded
MATRIX_NUMBERS = 50_000_000  # in the samples, in the weights, or in a batch run's winners
MAGNITUDE = 1e15  # of any number given
DECIMALS = 10
PHASES = 100
PAIRS_BY_HAND = 2_000  # of sample and unit, in a batch step whose sheet has a row for each
PRACTICE_FIGURES = 200  # to type in one step
PRACTICE_STEPS = 1_000
PAGE_CHARACTERS = 500_000  # of a problem typed into the form, or opened in it
PAGE_STEPS = 20_000  # in a run that the form solves
PAGE_WORK = 50_000_000  # weights × the samples that such a run compares them with
SAMPLES_PAIRED = 2_000  # in a picture of the distance between every two
DPI = 1_200  # of a saved picture
FRAMES = 2_000  # in an exported GIF or page
STEPS_WRITTEN = 2_000  # in one worked solution
JSON_NUMBERS = 10_000_000  # in one solution as JSON
PROBLEM_BYTES = 10_000_000
RUN_BYTES = 1_500_000_000
EXACT_TOUR_CITIES = 18  # the time to solve doubles with each one
TYPED_CHARACTERS = 5_000_000  # in a matrix typed as text
FILE_BYTES = 200_000_000  # of a table or a zip, unless its reader asks for less
TABLE_ROWS = 1_048_576  # as many as a worksheet has
WORKSHEET_CELLS = 10_000_000
WORKBOOK_GROWTH = 10  # a workbook may unpack to this many times the size allowed for the file
SHEET_BYTES = 5_000_000  # of an answer sheet
SHEET_CELLS = 200_000
ZIP_MEMBERS = 100_000
ZIP_RATIO = 200  # real tables and notebooks shrink far less than this
ZIP_SMALL_BYTES = 20_000_000  # a zip that unpacks to less may have any ratio
QUESTIONS = 100  # on a paper
VERSIONS = 1_000  # of a printed exam
QUIZ_VARIANTS = 2_000  # for all the steps of a quiz together
WRITTEN_CHARACTERS = 100_000  # of an answer on the marking page; a longer one is linked to
STUDENTS = 20_000  # on a roster
PICTURE_BYTES = 500_000  # in a question, which is printed again for each student
SUBMISSIONS_BYTES = 5_000_000_000  # a class's zip, unpacked into a scratch folder
SUBMISSION_BYTES = 50_000_000  # one student's file, or their own zip unpacked
SUBMISSION_FILES = 2_000  # in a student's own zip
NOTEBOOK_BYTES = 50_000_000
NOTEBOOK_CODE = 500_000  # characters of code in a notebook
NOTEBOOK_SECONDS = 180  # for a student's code, from top to bottom
TASK_SECONDS = 10  # for one statement of it, or for a function on all the cases of one task
TASK_MEMORY = 2_000_000_000  # bytes of address space for a student's code
TASK_FILE_BYTES = 20_000_000  # of one file that the code writes


def refuse_over(found: float, limit: float, what: str) -> None:
    """Stop if there are more of `what` than the limit allows."""
    if found > limit:
        raise InputError(f"Too many {what}: {found:,}, and the limit is {limit:,}. Use fewer.")
