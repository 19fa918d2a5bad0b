from contractive.api import evaluate as evaluate
from contractive.errors import UserError as UserError
from contractive.estimators import ContractiveAutoencoder as ContractiveAutoencoder
from contractive.estimators import DeepBeliefNetwork as DeepBeliefNetwork
from contractive.estimators import DenoisingAutoencoder as DenoisingAutoencoder
